import { functionsOver } from '../file/functions';
import { defineRule } from '../rule';

export const complexityParameters = defineRule({
  id: 'complexity/parameters',
  summary: 'A function with more parameters than the limit.',
  messages: {
    over: {
      message: '`{name}` has {measure} parameters, and the limit is {limit}.',
      help: 'Pass those that belong together as one object.',
    },
  },
  limit: 5,
  checkCode: (code, { limit }) => functionsOver(code, 'parameters', limit),
});
