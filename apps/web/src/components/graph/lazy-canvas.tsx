import dynamic from 'next/dynamic'
import type { ComponentType } from 'react'
import { Loading } from '../ui/loaded'
import type { CanvasProps } from './canvas'

/** The drawing and layout libraries are fetched only when a graph is shown. */
export const LazyCanvas: ComponentType<CanvasProps> = dynamic(() => import('./canvas').then(({ Canvas }) => Canvas), {
  ssr: false,
  loading: Loading,
})
