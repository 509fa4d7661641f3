// The routers' type reaches Next.js through trpc-to-openapi, and Next's globals would make NODE_ENV a required key
// of every environment. The root tsconfig.json resolves `next` to this empty module instead.
export {}
