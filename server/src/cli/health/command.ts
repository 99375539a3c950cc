import { Option, type Command } from 'commander';
import { HEALTH_VERDICTS } from '../../../../shared/health';
import * as actions from './actions';
import { addProjectCommand } from '../project-command';
import { wholeNumber } from '../whole-number';

export function addHealthCommand(program: Command): void {
  const health = program
    .command('health')
    .description('say what needs attention, and ask before acting on it');
  const add = (usage: string, description: string, action: typeof actions.approve): Command =>
    addProjectCommand(health, usage, description, action);
  const dryRun = (): Option => new Option('--dry-run', 'write nothing, and run no test');
  const failOn = (): Option =>
    new Option('--fail-on <verdict>', 'exit with 1 at this verdict, or a worse one').choices(
      HEALTH_VERDICTS.slice(1),
    );

  add('review', 'give a verdict, and queue the actions that need approval', actions.review)
    .addOption(dryRun())
    .addOption(failOn());
  add('status', 'show the last verdict, the tracked items and the heartbeat', actions.status);
  add('gaps', 'list what needs attention, with its places; writes nothing', actions.gaps).addOption(failOn());
  add('pending', 'list the actions that wait for a decision', actions.pending);
  add('approve <id>', 'run an action once', actions.approve).addOption(dryRun());
  add('reject <id>', 'drop an action until its evidence changes', actions.reject).addOption(dryRun());
  add('reconcile', 'merge duplicate entries, and mark old ones as superseded', actions.reconcile).addOption(
    dryRun(),
  );
  add('start', 'review on an interval, until Ctrl-C', actions.start).option(
    '--interval <seconds>',
    'the pause between reviews (default: 300)',
    wholeNumber(86_400),
  );
}
