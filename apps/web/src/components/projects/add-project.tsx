import { useMutation } from '@tanstack/react-query'
import { FolderPlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { Button } from '../ui/button'
import { Field, Input } from '../ui/fields'
import { FormDialog } from '../ui/form-dialog'

export function AddProject({ onAdded }: { onAdded?: (name: string) => void }): ReactNode {
  const add = useMutation(api.projects.add.mutationOptions())
  async function submit(form: FormData): Promise<void> {
    const { name } = await add.mutateAsync({ path: String(form.get('path')).trim() })
    onAdded?.(name)
  }
  return (
    <FormDialog
      trigger={
        <Button>
          <FolderPlus /> Add a project
        </Button>
      }
      title="Add a project"
      about="A repository or a plain folder. Agents work in it directly, so their edits appear in your checkout."
      submitLabel="Add"
      onSubmit={submit}
    >
      <Field label="Folder" hint="Its full path on the machine where Paceline runs.">
        {(control) => (
          <Input
            {...control}
            name="path"
            required
            spellCheck={false}
            autoCapitalize="off"
            placeholder="/home/you/code/app"
            className="font-mono"
          />
        )}
      </Field>
    </FormDialog>
  )
}
