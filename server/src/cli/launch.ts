#!/usr/bin/env node
// The command line's entry point. Start-up dominates a warm check, so its thread starts while the commands still load.
import { CHECK_SCRIPT, startEarly } from '../workspace';

if (['check', 'run', 'hook'].includes(process.argv[2] ?? '')) startEarly(CHECK_SCRIPT);
void import('./main');
