import { type Permissions, permissionsSchema } from '@paceline/engine/rules'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import type { Project } from '@/client/views'
import { Choice, Field, Select } from '../ui/fields'
import { FormDialog } from '../ui/form-dialog'
import { AddProject } from './add-project'

const PERMISSIONS: Record<Permissions, { label: string; hint: string }> = {
  restricted: { label: 'Restricted', hint: 'Edits in the project, with no network and few or sandboxed commands.' },
  standard: { label: 'Standard', hint: 'Edits in the project, commands and the network: enough to install and test.' },
  full: { label: 'Full', hint: 'No permission checks and no sandbox. An agent can do whatever you can.' },
}

function ProjectPermissions({ project: { name, permissions } }: { project: Project }): ReactNode {
  const update = useMutation(api.projects.update.mutationOptions())
  return (
    <FormDialog
      trigger={
        <button type="button" className="link">
          {PERMISSIONS[permissions].label} permissions
        </button>
      }
      title={`Permissions in ${name}`}
      about="What an agent that changes code may do, in every run of this project. Nobody is there to grant more."
      submitLabel="Save"
      onSubmit={(form) =>
        update.mutateAsync({ project: name, permissions: permissionsSchema.parse(form.get('permissions')) })
      }
    >
      {permissionsSchema.options.map((value) => (
        <Choice
          key={value}
          type="radio"
          name="permissions"
          value={value}
          defaultChecked={value === permissions}
          {...PERMISSIONS[value]}
        />
      ))}
    </FormDialog>
  )
}

interface ProjectFieldsProps {
  projects: Project[]
  chosen: Project | undefined
  onChoose(name: string): void
}

export function ProjectFields({ projects, chosen, onChoose }: ProjectFieldsProps): ReactNode {
  const hint = chosen && (
    <>
      {chosen.checkouts.map(({ path }) => path).join(', ')} · <ProjectPermissions project={chosen} />
    </>
  )
  return (
    <Field label="Project" hint={hint}>
      {(control) => (
        <div className="flex gap-2">
          <Select
            {...control}
            className="flex-1"
            value={chosen?.name ?? ''}
            onChange={({ target }) => onChoose(target.value)}
          >
            {!chosen && <option value="">{projects.length > 0 ? 'Choose a project' : 'No project yet'}</option>}
            {projects.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
          <AddProject onAdded={onChoose} />
        </div>
      )}
    </Field>
  )
}
