import { Monitor, Moon, Sun } from 'lucide-react'
import { useTheme } from 'next-themes'
import { ToggleGroup } from 'radix-ui'
import { type ReactNode, useEffect, useState } from 'react'

const THEMES = [
  { value: 'system', label: 'System theme', Icon: Monitor },
  { value: 'light', label: 'Light theme', Icon: Sun },
  { value: 'dark', label: 'Dark theme', Icon: Moon },
]

export function ThemeSwitch(): ReactNode {
  const { theme = '', setTheme } = useTheme()
  // The server cannot know the choice, and the first render must match the server's.
  const [shown, setShown] = useState('')
  useEffect(() => setShown(theme), [theme])
  return (
    <ToggleGroup.Root
      type="single"
      aria-label="Theme"
      value={shown}
      onValueChange={(chosen) => chosen && setTheme(chosen)}
      className="flex rounded-md border p-0.5"
    >
      {THEMES.map(({ value, label, Icon }) => (
        <ToggleGroup.Item
          key={value}
          value={value}
          aria-label={label}
          title={label}
          className="grid size-6 place-items-center rounded-sm text-muted hover:text-ink aria-checked:bg-line aria-checked:text-ink"
        >
          <Icon />
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}
