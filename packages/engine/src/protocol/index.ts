export * from './commands'
export * from './output'
export * from './queues'
export * from './reports'
