export { welcomeFor, type Letter } from './welcome';
