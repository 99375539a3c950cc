export { receiptFor, type Receipt } from './receipt';
