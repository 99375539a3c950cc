import { functionsOver } from '../file/functions';
import { defineRule } from '../rule';

export const complexityNesting = defineRule({
  id: 'complexity/nesting',
  summary: 'A function whose blocks are nested deeper than the limit.',
  messages: {
    over: {
      message: '`{name}` nests blocks {measure} deep, and the limit is {limit}.',
      help: 'Return early, or make the inner blocks a function.',
    },
  },
  limit: 4,
  checkCode: (code, { limit }) => functionsOver(code, 'nesting', limit),
});
