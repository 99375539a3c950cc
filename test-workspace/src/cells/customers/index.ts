export { isEmail, parseEmail, type Email } from './email';
export { Profile } from './profile';
