import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { AddProject } from '../projects/add-project'
import { ButtonLink } from '../ui/button'
import { Command } from '../ui/code'
import { Loaded } from '../ui/loaded'
import { Panel } from '../ui/panel'
import { Sentence } from '../ui/sentence'
import { State } from '../ui/state'
import { AgentClis } from './agent-clis'

const BAND = 'flex flex-wrap items-center justify-between gap-3 px-4 py-3'

export function FirstRun({ isSignedIn }: { isSignedIn: boolean }): ReactNode {
  const list = useQuery(api.projects.list.queryOptions())
  const hasProject = Boolean(list.data?.projects.length)
  return (
    <>
      <AgentClis />
      <Panel title="Projects">
        <Loaded query={list}>
          {({ projects }) =>
            projects.map(({ name, checkouts }) => (
              <div key={name} className={BAND}>
                <p className="min-w-0 font-medium wrap-anywhere">
                  {name} <span className="ml-1 text-xs font-normal text-muted">{checkouts[0]?.path}</span>
                </p>
                <State tone="good">Added</State>
              </div>
            ))
          }
        </Loaded>
        <div className={BAND}>
          <p className="text-muted">A project is a repository or folder that agents may work in.</p>
          <AddProject />
        </div>
      </Panel>
      <Panel title="Your first task">
        <div className={BAND}>
          <p className="text-muted">
            {isSignedIn && hasProject
              ? 'All is ready. It goes to the pool with the most quota to spare.'
              : 'It needs a CLI that is signed in, and a project.'}
          </p>
          <ButtonLink href="/runs/new" variant={isSignedIn && hasProject ? 'primary' : 'outline'}>
            Write a task
          </ButtonLink>
        </div>
      </Panel>
    </>
  )
}

export function TryTheDemo(): ReactNode {
  return (
    <Panel title="Or try the demo">
      <div className="space-y-2 p-4 text-muted">
        <p>It has simulated pools and its own data, and needs no subscription. Stop this server, then run:</p>
        <div className="text-ink">
          <Command text="paceline up --demo" />
        </div>
        <p>
          <Sentence text="In a clone, that is `npm start -- --demo`." />
        </p>
      </div>
    </Panel>
  )
}
