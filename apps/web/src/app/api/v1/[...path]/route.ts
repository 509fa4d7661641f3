export { handleRest as DELETE, handleRest as GET, handleRest as PATCH, handleRest as POST } from '@/server/handlers'
