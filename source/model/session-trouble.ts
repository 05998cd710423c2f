import {asNumber, asRecord, asText, isRecord, type Json} from '../util/values.js';
import type {HideSecrets} from './secrets.js';

/** What a row says has gone wrong. An error can quote a message or a key, so none of this goes into a report. */
export type Trouble = {
	/** Of the latest run. */
	readonly error?: string;
	/** Why recovery after a restart gave up. The session then refuses new work. */
	readonly recoveryGaveUp?: string;
	/** The latest reply that is not known to have been sent. The chat is `owed` an apology until it next writes. */
	readonly undelivered?: {
		readonly at: number;
		readonly state: 'sending' | 'owed' | 'acknowledged';
		readonly to?: string;
	};
};

function undeliveredIn({
	pendingFinalDelivery,
	pendingFinalDeliveryCreatedAt,
	pendingDeliveryNotice,
}: Json): Trouble['undelivered'] {
	const [pending, notice] = [asRecord(pendingFinalDelivery), asRecord(pendingDeliveryNotice)];
	const pendingAt =
		asNumber(pending.createdAt) ?? (pendingFinalDelivery ? asNumber(pendingFinalDeliveryCreatedAt) : undefined);
	const noticeAt = asNumber(notice.createdAt);
	if (noticeAt !== undefined && noticeAt >= (pendingAt ?? 0))
		return {
			at: noticeAt,
			state: notice.state === 'acknowledged' ? 'acknowledged' : 'owed',
			to: asText(asRecord(notice.context).to),
		};
	return pendingAt === undefined
		? undefined
		: {at: pendingAt, state: 'sending', to: asText(asRecord(pending.context).to)};
}

export function troubleIn(entry: Json): Trouble | undefined {
	const {lastRunError, mainRestartRecovery, pendingFinalDelivery, pendingDeliveryNotice} = entry;
	if (!lastRunError && !mainRestartRecovery && !pendingFinalDelivery && !pendingDeliveryNotice) return undefined;
	const {tombstone} = asRecord(mainRestartRecovery);
	return {
		error: asText(lastRunError),
		recoveryGaveUp: isRecord(tombstone) ? (asText(tombstone.reason) ?? 'no reason is recorded') : undefined,
		undelivered: undeliveredIn(entry),
	};
}

export const troubleWithoutSecrets = (trouble: Trouble, hide: HideSecrets): Trouble => ({
	...trouble,
	error: trouble.error && hide(trouble.error),
	recoveryGaveUp: trouble.recoveryGaveUp && hide(trouble.recoveryGaveUp),
});

/** Whether an error says that the context is over the model's window. */
export const isOverflow = (error: string): boolean =>
	/context (overflow|length|window)|(prompt|input|request) (is )?too (long|large)|maximum context/i.test(error);
