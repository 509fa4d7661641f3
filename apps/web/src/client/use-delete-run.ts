import { useMutation } from '@tanstack/react-query'
import { useRouter } from 'next/navigation'
import { api } from './api'

/** Reading a run while it `isGoing` would flash "no such run" on the way out. */
export function useDeleteRun(run: string): { isGoing: boolean; remove(): Promise<unknown> } {
  const router = useRouter()
  const deletion = useMutation(api.runs.delete.mutationOptions({ onSuccess: () => router.replace('/runs') }))
  return { isGoing: deletion.isPending || deletion.isSuccess, remove: () => deletion.mutateAsync({ run }) }
}
