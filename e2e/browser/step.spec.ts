import { button, expect, expectSoundPage, panel, test } from './testing/browser-test'

test('a run is cancelled, rerun, read by attempt and deleted', async ({ page, project, stack }) => {
  const run = await project.send('Count\necho:try 1 say First try.\necho:try 1 hang\necho:say Second try.')
  await page.goto(`/runs/${run}`)
  await expect(page).toHaveURL(`/runs/${run}/steps/task`)
  await expect(page.getByRole('log')).toHaveText('First try.')
  await button(page, 'Cancel').click()
  await button(page, 'Cancel the run').click()
  await expect(panel(page, 'Result')).toContainText('Cancelled: its processes ended')

  await button(page, 'Rerun').click()
  await expect(panel(page, 'Result')).toContainText('Passed')
  await expect(page.getByRole('log')).toHaveText('Second try.')
  await page.getByRole('tab', { name: 'Attempts' }).click()
  await button(page, 'Show attempt 1').click()
  await expect(page).toHaveURL(/attempt=1/)
  await expect(panel(page, 'Result')).toContainText('Cancelled')
  await expect(page.getByRole('log')).toHaveText('First try.')

  await button(page, 'Delete').click()
  await button(page, 'Delete the run').click()
  await expect(page).toHaveURL('/runs')
  expect((await stack.rest(`/runs?project=${project.name}`)).runs).toEqual([])
})

test('a failed check shows its output without terminal codes, and what followed each attempt', async ({
  page,
  project,
}) => {
  const checks = [{ cmd: "printf '10%%\\r100%%\\n\\033[31mFAIL\\033[0m dates\\n'; exit 3" }, { cmd: 'true' }]
  await page.goto(`/runs/${await project.finish('Fix it\necho:append a.txt x', { lane: 'build', checks })}`)
  await expect(panel(page, 'Result')).toContainText('failed with exit code 3')
  expect(await panel(page, "The end of the check's output").textContent()).toBe('100%\nFAIL dates')

  await page.getByRole('tab', { name: 'Checks' }).click()
  await expect(page.getByRole('tabpanel').getByRole('listitem')).toContainText(['Failed', 'Not run'])
  await page.keyboard.press('ArrowRight')
  await expect(page.getByRole('tabpanel').getByRole('listitem')).toContainText([
    'A retry followed on the same pool',
    'No retry',
  ])
  await expectSoundPage(page)
})

test('markup in a prompt and in output stays text', async ({ page, project, stack }) => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>'
  const outside = `![pixel](${stack.url}/pixel.png) [click](javascript:alert(1)) ${'long'.repeat(60)}`
  const run = await project.finish(`${markup}\necho:run echo '${markup}'\necho:say ${markup}\\n\\n${outside}`)
  const injected = page.locator('main').locator('img, b, a[href^=javascript]')

  await page.goto(`/runs?project=${project.name}`)
  await page.getByRole('link', { name: markup }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(markup)
  await expect(panel(page, 'Response')).toContainText(markup)
  await expect(panel(page, 'Response')).toContainText('[image: pixel')
  await page.getByRole('log').getByRole('button').click()
  await expect(panel(page, 'Output of shell')).toHaveText(markup)
  await expect(injected).toHaveCount(0)

  await page.goto(`/runs/${run}/steps/task?tab=prompt`)
  await expect(panel(page, 'The prompt as sent')).toContainText(`## Task\n${markup}`)
  await expect(panel(page, 'The command')).toContainText(/echo-agent\.mjs .*north/)
  await expect(injected).toHaveCount(0)
  await expectSoundPage(page)
})

test('a transcript of 30,000 entries follows its end, with few of them in the page', async ({ page, project }) => {
  const lines = Array.from({ length: 30_000 }, (_, index) => `echo:say Line ${index + 1}.`)
  const script = [...lines.slice(0, 100), project.gate.directive, ...lines.slice(100), 'echo:hang']
  await page.goto(`/runs/${await project.send(`Talk\n${script.join('\n')}`)}`)
  const transcript = page.getByRole('log')
  await expect(transcript.getByText('Line 100.')).toBeInViewport()
  project.gate.open()
  await expect(page.getByText('30,000 entries so far')).toBeVisible()
  await expect(transcript.getByText('Line 30000.')).toBeInViewport()
  expect(await transcript.locator('p').count()).toBeLessThan(200)
  await transcript.hover()
  await page.mouse.wheel(0, -600)
  await expect(button(page, 'Follow')).toBeVisible()
  await button(page, 'Start').click()
  await expect(transcript.getByText('Line 1.')).toBeInViewport()
})

test("an agent's question is answered, and a passed step followed up, in its own conversation", async ({
  page,
  project,
}) => {
  await page.goto(`/runs/${await project.send('Serve it\necho:try 1 say ## Question\\nWhich port?')}`)
  await expect(panel(page, 'Result')).toContainText('The agent asks: Which port?')
  await expectSoundPage(page)
  await page.getByLabel('Your answer').fill('Use 8080.')
  await button(page, 'Send the answer').click()
  await expect(panel(page, 'Result').getByRole('status')).toContainText('Passed')

  await page.getByLabel('Reply', { exact: true }).fill('Document it too.')
  await page.keyboard.press('Control+Enter')
  await expect(panel(page, 'Result')).toContainText(/Passed.*In reply to: Document it too/)
  await expect(page.getByLabel('Reply', { exact: true })).toHaveValue('')
  await page.getByRole('tab', { name: 'Attempts' }).click()
  await expect(page.getByRole('tabpanel').getByRole('listitem')).toContainText([
    'Question',
    /In reply to: Use 8080.*resumed the agent's conversation/,
    /In reply to: Document it too.*resumed the agent's conversation/,
  ])
})

test('a usage limit says when quota returns', async ({ page, project }) => {
  await page.goto(
    `/runs/${await project.finish('Migrate\necho:fail quota resets=+9000', { onUsageLimit: 'ask', route: { pools: { use: ['echo:south'] } } })}`,
  )
  await expect(panel(page, 'Result')).toContainText(/Quota returns .+ \(in 2 h \d+ min\)/)
  await page.goto('/pools')
  await expect(panel(page, 'echo:south')).toContainText(/It has hit its usage limit, until .+ \(in 2 h/)
})

test('an unknown run or page says where to go', async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 404/)
  await page.goto('/runs/nosuch')
  await expect(page.getByText('There is no run "nosuch"')).toBeVisible()
  await expect(page.getByRole('link', { name: 'See all runs' })).toBeVisible()
  await page.goto('/no/such/page')
  await expectSoundPage(page)
  await page.getByRole('link', { name: 'Go to the Overview' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Overview')
})
