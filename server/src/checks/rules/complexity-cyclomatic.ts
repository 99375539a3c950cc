import { functionsOver } from '../file/functions';
import { defineRule } from '../rule';

export const complexityCyclomatic = defineRule({
  id: 'complexity/cyclomatic',
  summary: 'A function with more ways through it than the limit.',
  messages: {
    over: {
      message: '`{name}` has a cyclomatic complexity of {measure}, and the limit is {limit}.',
      help: 'Move a group of its branches to a function, or to a table.',
    },
  },
  limit: 10,
  checkCode: (code, { limit }) => functionsOver(code, 'cyclomatic', limit),
});
