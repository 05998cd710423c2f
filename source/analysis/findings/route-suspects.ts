import {cite, type Config} from '../../config/config.js';
import {second, shortDuration} from '../../util/units.js';
import {asRecord, unique} from '../../util/values.js';
import type {Conversation, Stay} from '../conversations.js';
import type {Predictions} from './finding.js';

/** A gateway takes a moment to notice an edit and apply it. */
const reloadTime = 10 * second;

/** Whether the gateway had this very config when a message arrived. */
export const isUnchangedSince = ({edits, source: {changedAt}}: Config, arrivedAt: number): boolean =>
	edits.length === 0 && changedAt !== undefined && changedAt + reloadTime < arrivedAt;

/** What to suspect when messages that came after the last edit contradict it. */
export function suspectsInWords(
	{snapshot, config, now}: Predictions,
	astray: ReadonlyArray<{readonly conversation: Conversation; readonly stay: Stay}>,
): string {
	const {changedAt = now} = config.source;
	const {lastBootAt = 0} = snapshot.shared;
	const channels = unique(astray.map(({conversation}) => conversation.message.channel));
	const plugin = `the plugin of ${channels.join(', ')}`;
	const suspects = () => {
		if (changedAt < lastBootAt && astray.every(({stay}) => lastBootAt < stay.lastAt))
			return `The gateway has restarted in between, so no reload was missed: suspect ${plugin}, and update or report it.`;
		if (changedAt < lastBootAt)
			return `Suspect a config reload that did not happen. The gateway has restarted since, so if the next message goes astray too, suspect ${plugin}.`;
		if (asRecord(asRecord(config.settings?.gateway).reload).mode === 'off')
			return `${cite(config, ['gateway', 'reload', 'mode'])} is off, so restart the gateway. If that does not help, suspect ${plugin}.`;
		return `Suspect a config reload that did not happen, and restart the gateway. If that does not help, suspect ${plugin}.`;
	};
	return `The config last changed ${shortDuration(now - changedAt)} ago, before these messages. ${suspects()} Leave the session alone, since it is the live one.`;
}
