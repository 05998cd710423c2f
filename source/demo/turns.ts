import {isIncognitoKey} from '../model/keys.js';
import {sessionIdentity} from '../model/session.js';
import type {NewEvent} from '../model/signals/machine.js';
import type {Json} from '../util/values.js';
import {replies, tools} from './cast.js';
import type {DemoChannels, Written} from './channels.js';
import type {Random} from './random.js';
import type {Address, DemoSessions} from './sessions.js';
import {recordTask, type DemoTask} from './tasks.js';
import type {StateWriter} from './writer.js';

/** What goes wrong with a turn. */
export type Mishap = 'model-error' | 'send-refused';

type Cause = {readonly written?: Written; readonly mishap?: Mishap; readonly task?: DemoTask};
type OpenTurn = Cause & {readonly runId: string; readonly startedAt: number};

type Parts = {
	readonly writer: StateWriter;
	readonly sessions: DemoSessions;
	readonly channels: DemoChannels;
	readonly random: Random;
	readonly clock: () => number;
	readonly log: (address: Address, event: Omit<NewEvent, keyof Address>) => void;
};

const compactAbove = 120_000;
const childError = 'The mirror did not answer within 60 s';
const modelError = '429 Rate limit reached for demo-1';

/** The demo's runs, each from its prompt to its reply. */
export class DemoTurns {
	readonly #open = new Map<string, OpenTurn>();
	#serial = 0;

	constructor(private readonly parts: Parts) {}

	/** `facts` is what the gateway stores about the prompt's sender. */
	start(address: Address, text: string, facts: Json, cause: Cause = {}): void {
		const {sessions, clock} = this.parts;
		const turn = {...cause, runId: `run-${++this.#serial}`, startedAt: clock()};
		this.#open.set(sessionIdentity(address.agentId, address.sessionKey), turn);
		sessions.patch(address, {status: 'running', startedAt: clock(), lastRunError: undefined});
		sessions.record(address, {type: 'message', message: {role: 'user', content: text, __openclaw: facts}});
		this.#audit(address, turn, 'started');
	}

	say(address: Address, content: readonly Json[], fields: Json = {}): string {
		const {runId} = this.#open.get(sessionIdentity(address.agentId, address.sessionKey)) ?? {};
		const id = `event-${++this.#serial}`;
		const message = {role: 'assistant', content, __openclaw: {runId}, ...fields};
		this.parts.sessions.record(address, {type: 'message', id, message});
		return id;
	}

	/** Ends the session's run, if it has one. */
	finish(address: Address, isAborted = false): void {
		const identity = sessionIdentity(address.agentId, address.sessionKey);
		const turn = this.#open.get(identity);
		if (!turn) return;
		if (isAborted) this.parts.sessions.patch(address, {status: 'killed', endedAt: this.parts.clock()});
		const status = isAborted
			? 'cancelled'
			: turn.mishap === 'model-error'
				? this.#fail(address, turn)
				: this.#reply(address, turn);
		this.#audit(address, turn, status);
		this.#open.delete(identity);
	}

	#fail(address: Address, {written}: OpenTurn): string {
		const {sessions, channels, clock} = this.parts;
		this.say(address, [], {stopReason: 'error', errorMessage: modelError});
		sessions.patch(address, {status: 'failed', endedAt: clock(), lastRunError: modelError});
		if (written) channels.answer(written, 'Something went wrong. Please try again.');
		return 'failed';
	}

	#reply(address: Address, {written, mishap}: OpenTurn): string {
		const {random, sessions, channels, clock} = this.parts;
		const {totalTokens = 0, spawnedBy} = sessions.get(address) ?? {};
		if (random.below(3) === 0) {
			const name = random.pick(tools);
			this.say(address, [{type: 'toolCall', name, arguments: {}}]);
			sessions.record(address, {type: 'message', message: {role: 'toolResult', toolName: name, content: 'ok'}});
		}
		const text = random.pick(replies);
		const usage = {input: totalTokens, output: 400, cost: {total: (totalTokens * 3 + 400 * 15) / 1e6}};
		const replyId = this.say(address, [{type: 'text', text}], {usage});
		if (written && mishap) {
			const {channel, accountId, peer} = written.message;
			const context = {to: `${channel}:${peer.id}`, accountId};
			sessions.patch(address, {pendingDeliveryNotice: {state: 'owed', createdAt: clock(), context}});
		} else if (written) channels.answer(written, text, replyId);

		const hasFailed = spawnedBy !== undefined && random.below(4) === 0;
		const tokens = totalTokens + 6000 + random.below(18_000);
		sessions.patch(address, {
			status: hasFailed ? 'failed' : 'done',
			endedAt: clock(),
			totalTokens: tokens,
			lastRunError: hasFailed ? childError : undefined,
		});
		if (tokens > compactAbove) this.compact(address);
		if (spawnedBy) this.#report(address, spawnedBy, hasFailed);
		return hasFailed ? 'failed' : 'succeeded';
	}

	compact(address: Address): void {
		const {sessions, log} = this.parts;
		const {compactionCount = 0, totalTokens: tokensBefore} = sessions.get(address) ?? {};
		sessions.patch(address, {totalTokens: 20_000, compactionCount: compactionCount + 1});
		sessions.record(address, {type: 'compaction', tokensBefore, summary: 'Earlier turns, summarised.'});
		log(address, {kind: 'compacted', actorType: 'system', summary: 'session compacted'});
	}

	#report(child: Address, parentKey: string, hasFailed: boolean): void {
		const ending = hasFailed
			? {kind: 'run_failed', summary: 'child run failed', payload: {outcome: 'error'}}
			: {kind: 'run_completed', summary: 'child run completed'};
		this.parts.log(child, {...ending, actorType: 'system'});
		this.parts.sessions.record(
			{...child, sessionKey: parentKey},
			{type: 'custom_message', customType: 'child-report', content: ending.summary},
		);
	}

	#audit(address: Address, {runId, startedAt, task}: OpenTurn, status: string): void {
		const {writer, sessions, clock} = this.parts;
		if (isIncognitoKey(address.sessionKey)) return;
		const error = sessions.get(address)?.trouble?.error;
		if (task) recordTask(writer, task, {...address, runId, startedAt, status, error, now: clock()});
		writer.putShared('audit_events', {
			occurred_at: clock(),
			kind: 'agent_run',
			status,
			run_id: runId,
			agent_id: address.agentId,
			session_key: address.sessionKey,
			session_id: sessions.get(address)?.sessionId,
		});
	}
}
