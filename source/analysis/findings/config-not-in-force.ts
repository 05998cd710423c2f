import {commandFor} from '../../config/command-for.js';
import {fileConfigOf, isRejected} from '../../config/last-good.js';
import {listed, requireAnswer, type Diagnosis, type Facts} from './finding.js';

/** A fault that clawloupe can see for itself is `config-invalid`. */
export function configNotInForce(facts: Facts): Diagnosis[] {
	requireAnswer(facts, 'config');
	const {snapshot} = facts;
	const {state, issues = []} = snapshot.connection.config ?? {};
	const shared = {basis: 'gateway', keys: [], lead: {to: 'gateway'}} as const;
	if (state === 'waiting') {
		const summary = 'If it stays so, gateway.reload.mode is "off" or the edit needs a restart.';
		return [
			{
				...shared,
				cause: 'waiting',
				severity: 'info',
				title: 'An edit of the config is not in force yet',
				evidence: ['The file is valid, and the gateway still runs with an earlier one.'],
				fix: {summary, command: commandFor(snapshot, 'openclaw', 'gateway', 'restart')},
			},
		];
	}
	if (state !== 'rejected' || isRejected(fileConfigOf(snapshot))) return [];
	return [
		{
			...shared,
			cause: 'rejected',
			severity: 'warning',
			title: 'The gateway rejected an edit of the config',
			evidence: [
				...listed(issues, String),
				'It still runs with its last good config, and may not start again with this one.',
			],
			fix: {
				summary: 'Mend the file before the next restart.',
				command: commandFor(snapshot, 'openclaw', 'config', 'validate'),
			},
		},
	];
}
