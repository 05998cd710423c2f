import {execFile, type ExecFileException} from 'node:child_process';
import {Failure} from '../util/failure.js';
import {mebibyte} from '../util/units.js';
import {asRecord, asText, parseRecord} from '../util/values.js';

export type Launch = {
	readonly program: string;
	readonly env: NodeJS.ProcessEnv;
	readonly timeLimit: number;
	/** Kept out of any message that quotes the program's output. */
	readonly secrets: readonly string[];
};

const failed = (code: string, message: string) => new Failure(code, message, 1);

function explain(
	error: ExecFileException | null,
	stdout: string,
	stderr: string,
	{program, timeLimit, secrets}: Launch,
): Failure {
	if (error?.code === 'ENOENT')
		return failed('openclaw-missing', `"${program}" was not found. Put openclaw on PATH, or pass --openclaw-bin FILE.`);
	if (error?.code === 'EACCES')
		return failed('openclaw-missing', `"${program}" is not executable. Check --openclaw-bin.`);
	if (error?.killed)
		return failed(
			'timeout',
			`openclaw timed out after ${timeLimit / 1000} s and was stopped. Allow it longer with --timeout SECONDS.`,
		);

	const reported = asRecord(parseRecord(stdout).error);
	const details = asRecord(reported.details);
	const output =
		asText(reported.message) ?? asText(stderr.trim().split('\n').at(-1)) ?? `exit code ${error?.code ?? 0}`;
	const said =
		secrets
			.reduce((text, secret) => text.replaceAll(secret, '…'), output)
			.split('\n')[0]
			?.slice(0, 300) ?? '';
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
export async function runOpenclaw(launch: Launch, words: readonly string[]): Promise<string> {
	const {program, env, timeLimit} = launch;
	return new Promise((resolve, reject) => {
		const child = execFile(
			program,
			words,
			{env, timeout: timeLimit, maxBuffer: 64 * mebibyte},
			(error, stdout, stderr) => {
				if (error || parseRecord(stdout).ok === false) reject(explain(error, stdout, stderr, launch));
				else resolve(stdout);
			},
		);
		child.stdin?.end();
	});
}
