// Inputs that are not files. They are kept in the same lists as paths, and start with a character that no path has.

const MARK = '\0';
const VARIABLE = `${MARK}variable `;

/** Every environment variable that is not volatile. */
export const ALL_VARIABLES = `${MARK}variables`;
export const DATE = `${MARK}date`;
/** The state of a server that the tests did not start. It counts as changed in every run. */
export const SERVER = `${MARK}server`;
/** A test that fails with no mutant. It counts as changed in every run too, as the next may find it passing. */
export const FAILING = `${MARK}failing`;

/** They describe the terminal, the login, the launcher or the CI job, and differ where nothing else does. */
const VOLATILE = new RegExp(
  `^(?:${[
    '_|_.*|SHLVL|SHELL|PWD|OLDPWD|INIT_CWD|PS\\d|PROMPT.*|HIST.*|ZDOTDIR|USER_ZDOTDIR|(?:ZSH|STARSHIP|ATUIN|DIRENV)_.*',
    'TERM|TERM(?:INAL|INFO|INATOR)?_.*|TERMINFO|COLOR.*|LS_?COLORS|COLUMNS|LINES|.*TTY|LC_TERMINAL.*|WINDOW(?:ID)?',
    'TMUX.*|STY|(?:ITERM|KITTY|WEZTERM|ALACRITTY|GHOSTTY|KONSOLE|GNOME|VTE|WT|ZELLIJ|WARP)_.*|ConEmu.*',
    'HOME|USER|LOGNAME|USERNAME|USERPROFILE|HOSTNAME|COMPUTERNAME|TMPDIR|TMP|TEMP|MAIL|(?:WAYLAND_)?DISPLAY|XAUTHORITY',
    '(?:SSH|XDG|DBUS|XPC|SYSTEMD|WSL)_.*|SECURITYSESSIONID|SESSIONNAME|INVOCATION_ID|JOURNAL_STREAM',
    '(?:VSCODE|ELECTRON|CURSOR|TS_ORACLE)_.*|GIT_ASKPASS|ORIGINAL_XDG_.*|CHROME_DESKTOP|BROWSER|EDITOR',
    'npm_.*|NODE|NODE_PATH|PNPM_(?:SCRIPT_SRC_DIR|PACKAGE_NAME)|BERRY_BIN_FOLDER|FNM_MULTISHELL_PATH',
    '(?:GITHUB|RUNNER|ACTIONS|CI|GITLAB|CIRCLE|BUILDKITE|TRAVIS|BITBUCKET|JENKINS|BUILD|AGENT|SYSTEM)_.*|ImageVersion',
  ].join('|')})$`,
);

/** Takes the inputs that a watcher finds. */
export interface InputListener {
  /** Whether this input is not recorded yet. Finding out who reads costs more than the read. */
  wants(input: string): boolean;
  add(input: string): void;
  /** Tests are running, so a package works for them and not for the runner's start. */
  readonly isInRun: boolean;
  /** The tests are to see another day and other variables, to show which of their values depend on those. */
  readonly isElsewhere: boolean;
}

export function variableInput(name: string): string {
  return VARIABLE + name;
}

export function variableOf(input: string): string | undefined {
  return input.startsWith(VARIABLE) ? input.slice(VARIABLE.length) : undefined;
}

export function isPath(input: string): boolean {
  return !input.startsWith(MARK);
}

/** Such a variable is an input only where the project's own code reads it by name. */
export function isVolatile(name: string): boolean {
  return VOLATILE.test(name);
}

export function isInPackage(file: string): boolean {
  return /[\\/]node_modules[\\/]/.test(file);
}
