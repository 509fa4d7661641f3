import { expect, panel, test } from './testing/browser-test'

test.use({ stackOptions: { demo: true } })

test('every page of the demo says that it is simulated', async ({ page, context, stack }) => {
  const banner = page.getByRole('complementary', { name: 'Demo' })
  await expect.poll(async () => (await stack.rest('/runs')).runs.length).toBeGreaterThan(0)
  const [run] = (await stack.rest('/runs')).runs
  for (const path of [
    '/',
    '/approvals',
    '/settings',
    '/runs',
    '/runs/new',
    `/runs/${run.shortId}/steps/${run.step}`,
    '/pools',
  ]) {
    await page.goto(path)
    await expect(banner).toContainText('simulated')
  }
  await expect(page.getByRole('heading', { level: 2 })).toHaveText([/simulated$/, /simulated$/, /simulated$/])
  await expect(panel(page, 'simulated').getByRole('img', { name: /^weekly/ })).toBeVisible()

  await page.goto('about:blank')
  await context.clearCookies()
  await page.goto('/sign-in')
  await expect(banner).toContainText('simulated')
})
