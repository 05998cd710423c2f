import {reviseConfig, type Config} from '../../config/config.js';
import {unknownBecause, unsetAt} from '../../config/doubts.js';
import {editsBetween, type Edit} from '../../config/edits.js';
import {whyFactsAreMissing, type Topic} from '../../model/connection.js';
import type {Message} from '../../model/routing/message.js';
import type {Router} from '../../model/routing/route.js';
import type {Snapshot} from '../../store/snapshot.js';
import {Failure} from '../../util/failure.js';
import type {Task} from '../../util/task.js';
import {maintenancePath, type CleanupPlan} from '../cleanup.js';
import type {Baseline} from '../simulation.js';

export const severities = ['critical', 'warning', 'info'] as const;
export type Severity = (typeof severities)[number];

export type Fix = {
	readonly summary: string;
	/** Changes to the config, shown as a fragment. */
	readonly edits?: readonly Edit[];
	readonly command?: string;
};

/** Where the evidence can be seen. */
export type Lead =
	| {readonly to: 'session' | 'watchers'; readonly key: string}
	| {readonly to: 'trace'; readonly message: Message}
	| {readonly to: 'simulation'; readonly edits: readonly Edit[]}
	| {readonly to: 'messages' | 'runs'; readonly filter: string}
	| {readonly to: 'gateway'}
	| {readonly to: 'cleanup'; readonly daysAhead?: number};

export type Diagnosis = {
	/** Tells apart the findings of one id. */
	readonly cause: string;
	readonly severity: Severity;
	/** Fixed words and counts only, because the public report prints it. */
	readonly title: string;
	readonly basis: 'observed' | 'predicted' | 'gateway';
	readonly keys: readonly string[];
	readonly evidence: readonly string[];
	readonly fix: Fix;
	readonly lead?: Lead;
};

export type Finding = Diagnosis & {readonly id: string};

export type Facts = {readonly snapshot: Snapshot; readonly now: number};

/** What follows from a config that loads. */
export type Predictions = Facts & {
	readonly config: Config;
	readonly router: Router;
	readonly baseline: Baseline;
	/** Unset while a limit rests on an unset variable. */
	readonly cleanup?: CleanupPlan;
};

/** Has a check that needs the plan skipped, with the reason, when there is none. */
export function requirePlan({config, cleanup}: Predictions): CleanupPlan {
	if (!cleanup) throw unknownBecause(unsetAt(config, maintenancePath));
	return cleanup;
}

/** Has a check skipped, with the reason, when a paired gateway should have given its fact and has not. */
export function requireAnswer({snapshot: {connection}}: Facts, topic: Topic): void {
	const reason = connection[topic] ? undefined : whyFactsAreMissing(connection);
	if (reason) throw new Failure('no-connection', reason);
}

export type Rule<Input> = (input: Input) => Diagnosis[] | Task<Diagnosis[]>;

const mostEvidence = 8;

/** One line for each of the first few items, and a count of the rest. */
export function listed<T>(items: readonly T[], describe: (item: T) => string): string[] {
	const rest = items.length - mostEvidence;
	return [...items.slice(0, mostEvidence).map(describe), ...(rest > 0 ? [`and ${rest} more`] : [])];
}

/** One diagnosis for all the items, or none when there are none. */
export function ifAny<T>(items: readonly T[], diagnose: (first: T) => Diagnosis): Diagnosis[] {
	return items.slice(0, 1).map(diagnose);
}

/** Edits in the form a fragment needs: against the config as written, with any list replaced whole. */
export const asFragment = (config: Config, edits: readonly Edit[]): Edit[] =>
	editsBetween(config.written, reviseConfig(config, edits).written);

export const maintenanceEdit = (name: string, value: unknown): Edit => ({path: [...maintenancePath, name], value});
