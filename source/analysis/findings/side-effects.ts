import {reviseConfig} from '../../config/config.js';
import {dotted, type Edit} from '../../config/edits.js';
import {isRejected} from '../../config/last-good.js';
import {recallChange, recallInWords} from '../../model/memory-recall.js';
import type {Snapshot} from '../../store/snapshot.js';
import {collect, type Task} from '../../util/task.js';
import {count, someOf} from '../../util/values.js';
import {nameOf, type Conversation} from '../conversations.js';
import {eachSessionOf, landingOf, leadsTo, type Landing} from '../landing.js';
import {othersUnread} from '../simulation.js';

const routingSettings = /^(bindings|agents|channels|broadcast|session(\.(scope|dmScope|groupScope|identityLinks)|$))/;
const mostNames = 3;
const untilMended =
	'The gateway keeps its last good config until the whole file is valid. Compare a list with the file before replacing it.';

const fromLastWrite =
	'The config does not load, so that is counted from where each last wrote, and may not be due to this fix.';

type Moved = {readonly conversation: Conversation; readonly landing: Landing};

function inWords(moved: readonly Moved[], verb: string, describe: (item: Moved) => string): string[] {
	const names = someOf(moved, mostNames, describe);
	return moved.length > 0 ? [`${count(moved.length, 'conversation')} would ${verb}: ${names}.`] : [];
}

/**
 * What else a fix changes, in sentences. Every fix is tried on the stored conversations, so that none can move a chat
 * or take its owner without saying so. Under a config that does not load, a chat is where it last wrote.
 */
export function* sideEffectsOf(
	{config, rejectedConfig, agentId}: Snapshot,
	conversations: readonly Conversation[],
	edits: readonly Edit[],
): Task<string[]> {
	const mended = rejectedConfig && reviseConfig(rejectedConfig, edits);
	const waits = mended && isRejected(mended) ? [untilMended] : [];
	if (config.settings && !mended && !edits.some(({path}) => routingSettings.test(dotted(path)))) return [];
	const fixed = mended?.settings ? mended : reviseConfig(config, edits);
	if (!fixed.settings) return waits;
	const [today, router] = [config.settings && config.router(), fixed.router()];
	const idsOf = (landing: Landing) =>
		eachSessionOf(landing)
			.map(({id}) => id)
			.join();
	const moved = yield* collect(conversations, conversation => {
		const landing = landingOf(router, conversation);
		const stored = conversation.stays[0]?.session;
		const before = today && landingOf(today, conversation);
		const isSame = before && idsOf(before) === idsOf(landing);
		const isWhereItWrote = !before?.id && stored && leadsTo(router, landing, stored);
		return isSame || isWhereItWrote || landing.unknown.length > 0 ? undefined : {conversation, landing};
	});
	const recall = today && recallChange(today.settings, router.settings, router.rules);
	return [
		...inWords(
			moved.filter(({landing}) => !landing.key),
			'have no owner, and get no reply',
			({conversation}) => nameOf(conversation),
		),
		...inWords(
			moved.filter(({landing}) => landing.key),
			'move to another session',
			({conversation, landing}) => `${nameOf(conversation)} to ${landing.key ?? ''}`,
		),
		...(!today && moved.length > 0 ? [fromLastWrite] : []),
		...(agentId ? [othersUnread(agentId)] : []),
		...(recall ? [recallInWords(recall)] : []),
		...waits,
	];
}
