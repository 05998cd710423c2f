import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {text} from 'node:stream/consumers';
import {codeOf, Failure, messageOf} from '../util/failure.js';
import {asRecord, asText, parseRecord} from '../util/values.js';
import {quietly} from '../store/files/file-system.js';
import type {HideSecrets} from '../model/secrets.js';

export type Launch = {
	readonly program: string;
	readonly env: NodeJS.ProcessEnv;
	readonly timeLimit: number;
	/** For any message that quotes the program's output. */
	readonly hide: HideSecrets;
};

const failed = (code: string, message: string) => new Failure(code, message, 1);

/** How the process ended. `error` is set if it could not be started. */
type Ending = {
	readonly error?: unknown;
	readonly exitCode?: number | null;
	readonly stdout: string;
	readonly stderr: string;
};

function explain({error, exitCode, stdout, stderr}: Ending, {program, hide}: Launch): Failure {
	if (codeOf(error) === 'ENOENT')
		return failed('openclaw-missing', `"${program}" was not found. Put openclaw on PATH, or pass --openclaw-bin FILE.`);
	if (codeOf(error) === 'EACCES')
		return failed('openclaw-missing', `"${program}" is not executable. Check --openclaw-bin.`);
	if (error) return failed('openclaw-failed', `"${program}" could not be started: ${messageOf(error)}`);

	const reported = asRecord(parseRecord(stdout).error);
	const details = asRecord(reported.details);
	const output =
		asText(reported.message) ?? asText(stderr.trim().split('\n').at(-1)) ?? `exit code ${exitCode ?? 'unknown'}`;
	const said = hide(output).split('\n')[0]?.slice(0, 300) ?? '';
	// The login was accepted: this is the answer to the call itself.
	if (/(^|: )unauthorized$/.test(output)) {
		return failed(
			'not-possible',
			'The gateway lets only the client that started this run stop it. Stop it there, or send /stop in its chat.',
		);
	}
	if (
		asText(details.code)?.startsWith('AUTH_') ||
		reported.code === 1008 ||
		/unauthorized|token mismatch/i.test(output)
	) {
		return failed(
			'wrong-token',
			'The gateway rejected the token. Check gateway.auth and OPENCLAW_GATEWAY_TOKEN against the running gateway.',
		);
	}
	if (reported.kind === 'timeout' || /timeout|timed out/i.test(said)) {
		return failed('timeout', `The call timed out, and the gateway may still be working on it: ${said}`);
	}
	if (reported.type === 'gateway_transport_error' || output.includes('ECONNREFUSED')) {
		return failed('gateway-down', 'The gateway is down, or not listening yet. Start it and try again.');
	}
	if (details.reason === 'session-changed')
		return failed('changed', 'The session changed just before the call, so the gateway left it alone.');
	return failed('openclaw-failed', `openclaw failed: ${said}`);
}

/** Runs `openclaw` with an argument list and no shell, and gives its stdout. */
export async function runOpenclaw(launch: Launch, words: readonly string[], signal?: AbortSignal): Promise<string> {
	const {program, env, timeLimit} = launch;
	// In a process group of its own, a Ctrl+C at the terminal does not cut its call off halfway.
	const child = spawn(program, words, {env, detached: true, stdio: ['ignore', 'pipe', 'pipe']});
	const stop = new AbortController();
	const timer = setTimeout(() => stop.abort(), timeLimit);
	signal?.addEventListener('abort', () => stop.abort(), {signal: stop.signal});
	const ending = await Promise.all([
		text(child.stdout),
		text(child.stderr),
		once(child, 'close', {signal: stop.signal}),
	]).then(
		([stdout, stderr]): Ending => ({exitCode: child.exitCode, stdout, stderr}),
		(error: unknown): Ending => ({error, stdout: '', stderr: ''}),
	);
	const wasStopped = stop.signal.aborted;
	clearTimeout(timer);
	stop.abort();
	if (ending.error && wasStopped) {
		// The launcher can have a child of its own, so the whole group is ended.
		quietly(() => child.pid && process.kill(-child.pid));
		throw signal?.aborted
			? failed('interrupted', 'Interrupted in the middle of a call, which the gateway may still carry out.')
			: failed(
					'timeout',
					`openclaw timed out after ${timeLimit / 1000} s and was stopped. Allow it longer with --timeout SECONDS.`,
				);
	}
	if (ending.exitCode !== 0 || parseRecord(ending.stdout).ok === false) throw explain(ending, launch);
	return ending.stdout;
}
