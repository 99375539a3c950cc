/** Where a fresh run writes a `Reported`. Without it, ava only finds its tests. */
export const REPORT_VARIABLE = 'TS_ORACLE_AVA_REPORT';

/** For a test worker: the options that ava would give its own worker, as JSON. */
export const OPTIONS_VARIABLE = 'TS_ORACLE_AVA_OPTIONS';
