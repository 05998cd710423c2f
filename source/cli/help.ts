import {catalog} from '../commands/catalog.js';

const commands = Object.values(catalog).map(({usage, summary}) => `  ${usage}\n      ${summary}`);

export const help = `A live inspector for the sessions of an OpenClaw gateway.

Usage
  clawloupe [FLAGS]            Open the UI; with no terminal, list the sessions
  clawloupe COMMAND [FLAGS]    Print one answer; add --json for scripts

Commands
${commands.join('\n')}

Flags
  --state-dir DIR, --config FILE, --profile NAME, --dev
                       Where to look; otherwise as OpenClaw looks
  --outside-stores     Follow a session.store or link out of that directory
  --agent ID           Only this agent
  --tz ZONE            The gateway's time zone, where it cannot be found
  --release VERSION    What if: another release's rules
  --now TIME           What if: a date, an epoch time, or +7d
  --set PATH=VALUE     What if: a config value; repeatable, never saved
  --read-only          Refuse every action; also CLAWLOUPE_READ_ONLY=1
  --openclaw-bin FILE  The openclaw that actions run
  --timeout SECONDS    How long an action waits for the gateway (60)
  --demo               A small built-in gateway, in a temporary folder
  --json, --help, --version

Exit codes
  0 done    1 the answer is no, or an action failed    2 could not run

Examples
  clawloupe route --channel telegram --peer direct:410000101
  clawloupe simulate --dm-scope per-channel-peer
  clawloupe cleanup --now +7d --set session.maintenance.maxEntries=200
`;
