import {spawnSync} from 'node:child_process';
import {second} from '../util/units.js';

/** Whether this process alone listens on the port of 127.0.0.1, for a system with no `/proc`. Unset if `lsof` cannot say. */
export function holdsPortByLsof(pid: number, port: number): boolean | undefined {
	// macOS keeps it in a folder that a service's PATH may lack.
	const env = {PATH: `${process.env.PATH ?? ''}:/usr/sbin:/usr/bin`};
	const words = ['-nP', '-w', `-iTCP:${port}`, '-sTCP:LISTEN', '-Fpn'];
	const {error, stdout} = spawnSync('lsof', words, {env, encoding: 'utf8', timeout: 5 * second});
	if (error) return undefined;
	// Each process is a line `p<pid>`, followed by a line `n<address>` for each of its sockets.
	const holders = stdout.split(/^p/m).filter(record => /^n(127\.0\.0\.1|\*|\[::ffff:127\.0\.0\.1\]):/m.test(record));
	return holders.length > 0 && holders.every(record => Number.parseInt(record, 10) === pid);
}
