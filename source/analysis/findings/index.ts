import type {Snapshot} from '../../store/snapshot.js';
import {Failure} from '../../util/failure.js';
import type {Task} from '../../util/task.js';
import {guardedAdvice} from '../advice.js';
import {planIfKnown, type CleanupPlan} from '../cleanup.js';
import {findConversations, type Conversation} from '../conversations.js';
import {routerAt} from '../lookup.js';
import {baselineOf} from '../simulation.js';
import {automationPileup} from './automation-pileup.js';
import {bindingDead} from './binding-dead.js';
import {channelDown} from './channel-down.js';
import {cleanupCannotShrink} from './cleanup-cannot-shrink.js';
import {cleanupWillRemove} from './cleanup-will-remove.js';
import {configInvalid} from './config-invalid.js';
import {configNotInForce} from './config-not-in-force.js';
import {cronFailing} from './cron-failing.js';
import {dmShared} from './dm-shared.js';
import {severities, type Facts, type Finding, type Predictions, type Rule} from './finding.js';
import {identityLinkIneffective} from './identity-link-ineffective.js';
import {keyTwins} from './key-twins.js';
import {migrationIncomplete} from './migration-incomplete.js';
import {pairingWaiting} from './pairing-waiting.js';
import {queueBlocked} from './queue-blocked.js';
import {recoveryGaveUp} from './recovery-gave-up.js';
import {replyUndelivered} from './reply-undelivered.js';
import {resetTrap} from './reset-trap.js';
import {routeDrift} from './route-drift.js';
import {sideEffectsOf} from './side-effects.js';
import {storeHeavy} from './store-heavy.js';
import {stuckRunning} from './stuck-running.js';
import {turnsFailing} from './turns-failing.js';
import {watchStalled} from './watch-stalled.js';

/** Most harmful first. A rule that needs predictions is skipped while the config cannot be loaded. */
const rules: Record<string, {readonly facts: Rule<Facts>} | {readonly predictions: Rule<Predictions>}> = {
	'dm-shared': {facts: dmShared},
	'config-invalid': {facts: configInvalid},
	'channel-down': {facts: channelDown},
	'config-not-in-force': {facts: configNotInForce},
	'queue-blocked': {facts: queueBlocked},
	'recovery-gave-up': {facts: recoveryGaveUp},
	'turns-failing': {facts: turnsFailing},
	'reply-undelivered': {facts: replyUndelivered},
	'route-drift': {predictions: routeDrift},
	'binding-dead': {predictions: bindingDead},
	'identity-link-ineffective': {predictions: identityLinkIneffective},
	'reset-trap': {predictions: resetTrap},
	'stuck-running': {facts: stuckRunning},
	'cron-failing': {facts: cronFailing},
	'cleanup-cannot-shrink': {predictions: cleanupCannotShrink},
	'cleanup-will-remove': {predictions: cleanupWillRemove},
	'migration-incomplete': {facts: migrationIncomplete},
	'store-heavy': {facts: storeHeavy},
	'watch-stalled': {facts: watchStalled},
	'automation-pileup': {predictions: automationPileup},
	'key-twins': {facts: keyTwins},
	'pairing-waiting': {facts: pairingWaiting},
};

export const findingIds = Object.keys(rules);

export type Checkup = {
	/** Worst first. */
	readonly findings: readonly Finding[];
	/** Checks that could not run. They are not a clean bill of health. */
	readonly skipped: ReadonlyArray<{readonly id: string; readonly code: string; readonly reason: string}>;
	/** The plan that the findings were drawn from. */
	readonly cleanup?: CleanupPlan;
	readonly conversations?: readonly Conversation[];
};

function* predict({snapshot, now}: Facts, conversations: readonly Conversation[]): Task<Predictions> {
	const {config} = snapshot;
	// Findings judge the what-if config as though it were the saved one.
	const judged = snapshot.with({savedConfig: config});
	const router = routerAt(snapshot, config, now);
	const baseline = yield* baselineOf(judged, conversations, now);
	return {snapshot, now, config, router, baseline, cleanup: yield* planIfKnown(snapshot, now)};
}

export function* diagnose(snapshot: Snapshot, now: number): Task<Checkup> {
	const facts = {snapshot, now};
	const findings: Finding[] = [];
	const skipped: Array<Checkup['skipped'][number]> = [];
	let predictions: Predictions | undefined;
	let conversations: Conversation[] | undefined;
	const sideEffects = new Map<string, string[]>();
	for (const [id, rule] of Object.entries(rules)) {
		try {
			const result =
				'facts' in rule
					? rule.facts(facts)
					: rule.predictions(
							(predictions ??= yield* predict(facts, (conversations ??= yield* findConversations(snapshot)))),
						);
			for (const {fix, ...diagnosis} of Array.isArray(result) ? result : yield* result) {
				const name = JSON.stringify(fix.edits ?? []);
				if (fix.edits?.length && !sideEffects.has(name)) {
					conversations ??= yield* findConversations(snapshot);
					sideEffects.set(name, yield* sideEffectsOf(snapshot, conversations, fix.edits));
				}
				const summary = [guardedAdvice(snapshot, fix.summary), ...(sideEffects.get(name) ?? [])].join(' ');
				findings.push({id, ...diagnosis, fix: {...fix, summary}});
			}
		} catch (error) {
			if (!(error instanceof Failure)) throw error;
			skipped.push({id, code: error.code, reason: error.message});
		}
		yield;
	}
	findings.sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
	return {findings, skipped, cleanup: predictions?.cleanup, conversations};
}
