import { join } from 'node:path'
import { button, expect, expectSoundPage, panel, test } from './testing/browser-test'

test.use({ stackOptions: { echoPools: [] } })

test('with no CLI, each page says what to do, and a project can be added', async ({ page, stack, expectedErrors }) => {
  expectedErrors.push(/status of (400|409)/)
  await page.goto('/')
  const clis = panel(page, 'Agent CLIs')
  await expect(clis).toContainText(/claude-code.*Not installed.*npm install.*codex.*Not installed.*codex login/)
  await expect(panel(page, 'Or try the demo')).toContainText('paceline up --demo')
  await expect(page.getByText('simulated.', { exact: false })).toHaveCount(0)
  const [rescan] = await Promise.all([page.waitForResponse(/system\.rescan/), button(page, 'Look again').click()])
  expect(rescan.ok()).toBe(true)
  await expectSoundPage(page)

  await page.goto('/pools')
  await expect(page.getByText('There is no pool yet.')).toBeVisible()
  await page.goto('/runs')
  await page.getByRole('link', { name: 'Start the first one' }).click()
  await expect(panel(page, 'Where it would go now')).toContainText('No agent CLI is signed in.')
  await page.getByLabel('Prompt').fill('Tidy up')

  await button(page, 'Add a project').click()
  await page.getByLabel('Folder').fill(join(stack.dir, 'missing'))
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('missing')
  await expectSoundPage(page)
  await page.getByLabel('Folder').fill(await stack.gitProject())
  await page.keyboard.press('Enter')
  await page.getByRole('link', { name: 'Standard permissions' }).click()
  await page.getByLabel('Restricted').check()
  await button(page, 'Save').click()
  await expect(page.getByText('Saved', { exact: true })).toBeVisible()
  await page.goBack()
  await expect(page.getByRole('link', { name: 'Restricted permissions' })).toBeVisible()
  expect((await stack.rest('/projects')).projects).toMatchObject([{ permissions: 'restricted' }])

  await button(page, 'Start run').click()
  await expect(page.locator('form').getByRole('alert')).toContainText('No agent CLI is signed in.')
  await expect(page.getByLabel('Prompt')).toHaveValue('Tidy up')
})
