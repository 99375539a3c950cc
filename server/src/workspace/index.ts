export { Workspace, type RunObserver } from './workspace';
