import type { Page } from '@playwright/test'
import { button, expect, expectSoundPage, panel, test } from './testing/browser-test'

function setHidden(page: Page, value: boolean) {
  return page.evaluate((hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }, value)
}

test('a page says when it is disconnected, and catches up with nothing repeated', async ({
  page,
  project,
  stack,
  expectedErrors,
}) => {
  expectedErrors.push(/Failed to load resource/)
  await page.goto(
    `/runs/${await project.send(`Outlive\necho:say Before.\n${project.gate.directive}\necho:say After.`)}`,
  )
  await expect(page.getByRole('log')).toHaveText('Before.')

  await stack.cli(['down'])
  await expect(page.getByText('Disconnected')).toBeVisible()
  await expect(panel(page, 'Result')).toContainText('Running')
  project.gate.open()
  await stack.up()

  await expect(page.getByText('Disconnected')).toBeHidden()
  await expect(panel(page, 'Result')).toContainText('Passed')
  await expect(page.getByRole('log').locator('p')).toHaveText(['Before.', 'After.'])
})

test('a hidden tab drops its streams, and resumes where it was', async ({ page, project }) => {
  const streams = new Set()
  page.on('request', (request) => request.resourceType() === 'eventsource' && streams.add(request))
  page.on('requestfailed', (request) => streams.delete(request))
  const run = await project.send(`Wait\necho:say Before.\n${project.gate.directive}\necho:say After.`)

  await page.goto(`/runs/${run}/steps/task`)
  await expect(page.getByRole('log')).toHaveText('Before.')
  expect(streams.size).toBe(2)

  await setHidden(page, true)
  await expect.poll(() => streams.size).toBe(0)
  project.gate.open()
  await setHidden(page, false)
  await expect(panel(page, 'Result')).toContainText('Passed')
  await expect(page.getByRole('log').locator('p')).toHaveText(['Before.', 'After.'])
})

test('an ended sign-in leads to the sign-in page, and a used link says so', async ({
  page,
  context,
  project,
  stack,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/)
  const link = await stack.signInLink()
  await page.goto(link)
  await expect(page.getByText('Live', { exact: true })).toBeVisible()
  await context.clearCookies()
  await project.send('Cause a change')
  await expect(page).toHaveURL('/sign-in')
  await expect(page.getByText('paceline open')).toBeVisible()

  await page.goto(link)
  await expect(page.getByText('That link has been used or has expired.')).toBeVisible()
  await expectSoundPage(page)
})

test('on a phone the menu leads to each page, and a chosen theme is kept', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 })
  await page.goto('/')
  await expect(page.locator('html')).toContainClass('light')
  await expect(panel(page, 'Quota')).toBeVisible()
  await button(page, 'Menu').click()
  await page.getByRole('radio', { name: 'Dark theme' }).click()
  await page.getByRole('link', { name: 'Pools' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Pools')
  await page.reload()
  await expect(page.locator('html')).toContainClass('dark')
})
