export { StepPage as default } from '@/components/step/step-page'
