import type {CachedMessage} from '../../model/messages/arrival.js';
import {Input} from '../../util/inputs.js';
import {second} from '../../util/units.js';
import {asId, asList, asNumber, asRecord, asText, parseRecord} from '../../util/values.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

type Row = [key: string, json: string, cachedAt: number];

/** The first holds this many messages at most. Since 2026.9 groups have the second, with no limit and ids in order. */
const capped = 'telegram.message-cache';
const cap = 3000;
const retained = '@retained.telegram.message-cache';

const inNamespace = `FROM plugin_state_entries WHERE plugin_id = 'telegram' AND namespace = ?`;
const selectRows = `SELECT entry_key, value_json, created_at ${inNamespace}`;
const dateOf = `iif(json_valid(value_json), value_json ->> '$.sourceMessage.date', NULL)`;

function toMessage([, json, cachedAt]: Row): CachedMessage {
	const {sourceMessage, botUserId, promptContextProjection, threadId} = parseRecord(json);
	const message = asRecord(sourceMessage);
	const from = asRecord(message.from);
	const text = asText(message.text) ?? asText(message.caption) ?? '';
	const mentions = asList(message.entities ?? message.caption_entities).map(asRecord);
	return {
		messageId: asNumber(message.message_id) ?? 0,
		sentAt: (asNumber(message.date) ?? 0) * second,
		cachedAt,
		// 2026.7 does not record which bot it is, and Telegram passes on no other bot's messages.
		isOwn: botUserId === undefined ? from.is_bot === true : from.id === botUserId,
		isEdited: message.edit_date !== undefined,
		senderId: asId(from.id),
		name: asText([from.first_name, from.last_name].filter(asText).join(' ')) ?? asText(from.username),
		roomName: asText(asRecord(message.chat).title),
		threadId: asId(threadId),
		addressesBot:
			asRecord(asRecord(message.reply_to_message).from).is_bot === true ||
			(mentions.some(({type}) => type === 'mention') && /@\w+bot\b/i.test(text)),
		replyId: asText(asRecord(promptContextProjection).transcriptMessageId),
		text,
	};
}

/** Telegram's message cache. The table's other namespaces are not ours to read. */
export class LiveTelegramCache {
	readonly revisions = new Input<{newestAt: number; size: number; losses: number}>();

	constructor(private readonly database: ReadOnlyDatabase) {}

	poll(): void {
		this.revisions.set('newestAt', Math.max(...this.#inEachNamespace('max(created_at)')));
	}

	/** A full cache drops its oldest message for each new one, so only a cache that shrinks counts as having lost any. */
	recount(): void {
		const size = this.#inEachNamespace('count(*)').reduce((sum, rows) => sum + rows);
		if (size < (this.revisions.latest.get('size') ?? 0)) this.revisions.bump('losses');
		this.revisions.set('size', size);
	}

	/** From when on a chat's messages are all there. Infinity if there is no cache. */
	wholeSince(isGroup: boolean): number {
		this.revisions.requireUnchanged('losses');
		this.revisions.track();
		const [[size, oldest] = [0, 0]] = this.database.tuples<[number, number]>(
			`SELECT count(*), min(created_at) ${inNamespace}`,
			capped,
		);
		const hasRetained = this.database.value(`SELECT 1 ${inNamespace} LIMIT 1`, retained) !== undefined;
		if (size === 0 && !hasRetained) return Infinity;
		return size < cap || (isGroup && hasRetained) ? 0 : oldest;
	}

	/** Gives a way to read one chat's messages that were sent or cached between two times, in the order of their ids. */
	reader(): (accountId: string, chatId: string, from: number, to: number) => CachedMessage[] {
		const scopes = [capped, retained].flatMap(namespace => this.#scopes(namespace).map(scope => ({namespace, scope})));
		const newestAt = this.revisions.limit('newestAt');
		this.revisions.track();
		return (accountId, chatId, from, to) => {
			const rows = scopes.flatMap(({namespace, scope}) => {
				if (namespace === retained && !chatId.startsWith('-')) return [];
				const prefix = `${scope}:${accountId}:${chatId}`;
				return (namespace === capped ? this.#scanned : this.#searched)([`${prefix}:`, `${prefix};`], from, to);
			});
			const messages = rows.map(toMessage).filter(({cachedAt}) => cachedAt <= newestAt);
			return [...new Map(messages.map(message => [message.messageId, message])).values()].sort(
				(a, b) => a.messageId - b.messageId,
			);
		};
	}

	#inEachNamespace(expression: string): number[] {
		return [capped, retained].map(name => Number(this.database.value(`SELECT ${expression} ${inNamespace}`, name)));
	}

	readonly #scanned = ([low, high]: readonly string[], from: number, to: number): Row[] =>
		this.database.tuples<Row>(
			`${selectRows} AND entry_key > ? AND entry_key < ? AND +created_at >= ? AND (+created_at <= ? OR ${dateOf} <= ?)`,
			...[capped, low, high, from, to, to / second],
		);

	/** A group can have any number of messages, so it is read by time. One that was quoted later is found by its id. */
	readonly #searched = ([low = '', high = '']: readonly string[], from: number, to: number): Row[] => {
		const cachedThen = this.database.tuples<Row>(
			`${selectRows} AND created_at BETWEEN ? AND ? AND +entry_key > ? AND +entry_key < ?`,
			...[retained, from, to, low, high],
		);
		const sql = `SELECT entry_key, iif(created_at > ?, value_json, ''), created_at, ${dateOf} ${inNamespace}
			AND entry_key >= ? AND entry_key < ? ORDER BY entry_key LIMIT ?`;
		const first = this.#firstSentAfter(low, high, from - 10 * second);
		for (let limit = cachedThen.length + 8; ; limit *= 4) {
			const rows = this.database.tuples<[...Row, sentAt: number]>(sql, to, retained, first, high, limit);
			const sentThen = rows.filter(([, , , sentAt]) => sentAt * second <= to);
			if (sentThen.length < limit)
				return [
					...cachedThen,
					...sentThen.flatMap(([key, json, cachedAt]): Row[] => (json ? [[key, json, cachedAt]] : [])),
				];
		}
	};

	/** The key before which every message of a group was sent by a time. It halves the range of ids, which have ten digits. */
	#firstSentAfter(low: string, high: string, at: number): string {
		const isEarly = `(SELECT ${dateOf} FROM plugin_state_entries WHERE plugin_id = 'telegram' AND namespace = :retained
			AND entry_key >= :low || format('%010d', (first + last) / 2) AND entry_key < :high ORDER BY entry_key LIMIT 1) <= :at`;
		const sql = `WITH RECURSIVE span (first, last) AS (
				SELECT 0, 1 + ifnull(CAST(substr(max(entry_key), -10) AS INTEGER), 0) FROM plugin_state_entries
					WHERE plugin_id = 'telegram' AND namespace = :retained AND entry_key > :low AND entry_key < :high
				UNION ALL SELECT iif(${isEarly}, (first + last) / 2 + 1, first), iif(${isEarly}, last, (first + last) / 2) FROM span WHERE first < last)
			SELECT :low || format('%010d', max(first)) FROM span`;
		return String(this.database.value(sql, {retained, low, high, at: at / second}));
	}

	/** A key starts with a hash of its store's path, of which there are few. */
	#scopes(namespace: string): string[] {
		const scopes: string[] = [];
		for (;;) {
			const after = scopes.length > 0 ? `${scopes.at(-1) ?? ''};` : '';
			const key = asText(
				this.database.value(`SELECT min(entry_key) ${inNamespace} AND entry_key > ?`, namespace, after),
			);
			if (!key) return scopes;
			scopes.push(key.split(':')[0] ?? key);
		}
	}
}
