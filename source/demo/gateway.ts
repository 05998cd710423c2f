import type {CleanupOptions} from '../analysis/cleanup.js';
import {admit} from '../model/admission/index.js';
import {limitsOf} from '../model/cleanup/limits.js';
import {archiveReasonOf, planCleanup} from '../model/cleanup/plan.js';
import {isCronRunKey, isIncognitoKey, parseAgentKey} from '../model/keys.js';
import {newestRules as rules} from '../model/releases.js';
import {isResetTrigger, judgeFreshness, resetPolicy, resetTypeOf, type ResetSubject} from '../model/reset.js';
import {routeMessage} from '../model/routing/inbound.js';
import {ambientWatcher, automationKey, type Router} from '../model/routing/route.js';
import {createRouter} from '../model/routing/router.js';
import {parentOf} from '../model/session.js';
import type {Settings} from '../model/settings.js';
import * as signals from '../model/signals/machine.js';
import {finish} from '../util/task.js';
import {second} from '../util/units.js';
import type {Json} from '../util/values.js';
import {DemoChannels, type Written} from './channels.js';
import type {Random} from './random.js';
import {addressOf, DemoSessions, type Address} from './sessions.js';
import {DemoTurns, type Mishap} from './turns.js';
import type {StateWriter} from './writer.js';

/** A gateway in miniature. Every decision it makes is one of `model/`'s rules. */
export class DemoGateway {
	readonly sessions: DemoSessions;
	readonly #channels: DemoChannels;
	readonly turns: DemoTurns;
	#router: Router;
	#signals = signals.emptySignals;

	constructor(
		private readonly writer: StateWriter,
		private readonly random: Random,
		settings: Settings,
		public now: number,
	) {
		const clock = () => this.now;
		const sessions = (this.sessions = new DemoSessions(writer, random, clock));
		const channels = (this.#channels = new DemoChannels(writer, clock));
		this.turns = new DemoTurns({writer, sessions, channels, random, clock, log: this.#log.bind(this)});
		this.#router = createRouter(settings, rules);
		this.configure(settings);
		writer.recordBoot(now);
	}

	get settings(): Settings {
		return this.#router.settings;
	}

	configure(settings: Settings): void {
		this.#router = createRouter(settings, rules);
		this.writer.writeFile('openclaw.json', settings);
	}

	commit(): void {
		this.writer.putSignals(this.#signals);
		this.writer.commit();
	}

	/**
	 * A message from a channel. As on a real gateway, it starts an ambient watch but is not itself logged.
	 * It gives the session that the message reached, or why it reached none.
	 */
	receive(typed: Written, mishap?: Mishap): Address | string {
		const {sender, text, subject, mentioned} = typed;
		const route = routeMessage(this.#router, typed.message);
		const {agentId, sessionKey} = route;
		if (!agentId || !sessionKey) return 'no agent owns it';
		const address = {agentId, sessionKey};
		const written = {...typed, message: route.message};
		const admission = admit(this.#router, route, {senderId: sender.id, mentioned, approved: []});
		const getsIn = admission.verdict === 'admitted' || admission.verdict === 'unchecked';
		if (getsIn) this.turns.finish(address);
		const messageId = this.#channels.arrive(written, admission);
		if (!getsIn) {
			this.now += second;
			return admission.reason;
		}
		const {channel, accountId, peer} = route.message;
		const isTrigger = isResetTrigger(this.settings.session ?? {}, text);
		if (isTrigger && this.sessions.get(address)) this.#rollOver(address, 'new');
		else this.#rollOverIfStale(address, {type: resetTypeOf(sessionKey, peer.kind), channel});

		const to = `${channel}:${peer.id}`;
		const origin = {provider: channel, accountId, from: to, chatType: peer.kind, label: subject ?? sender.name};
		const delivery = {kind: 'external', context: {channel, accountId, to}, origin};
		const entry = this.sessions.patch(address, {
			delivery,
			chatType: peer.kind,
			subject,
			lastInteractionAt: this.now,
			archivedAt: undefined,
		});
		const conversationRef = this.writer.recordSender(agentId, sessionKey, entry, route.message, sender.id);
		if (ambientWatcher(this.#router, route))
			this.#signals = signals.watchAmbiently(this.#signals, address, this.#around) ?? this.#signals;
		const facts = {senderId: sender.id, senderName: sender.name, transport: {channel, conversationRef, messageId}};
		if (!isTrigger) this.#startTurn(address, text, facts, {written, mishap});
		return address;
	}

	/** A turn sent with `openclaw agent`, which is the kind that reaches the signal log. */
	instruct(address: Address, text: string, fields: Json = {}): void {
		this.turns.finish(address);
		const known = this.sessions.get(address);
		const channel = known?.delivery?.channel;
		this.#rollOverIfStale(address, {type: resetTypeOf(address.sessionKey), channel});
		this.sessions.patch(address, {...fields, lastInteractionAt: this.now});
		this.#signals = signals.logTurn(
			this.#signals,
			{...address, actorType: 'human', channel: channel ?? 'webchat', parent: parentOf(known)},
			this.#around,
		);
		this.#startTurn(address, text, {senderName: 'operator', transport: {channel: 'webchat'}});
	}

	/** It drains the session's notices and moves `updatedAt`, but is no interaction and resets nothing. */
	heartbeat(address: Address): void {
		if (!this.sessions.get(address)) return;
		this.#signals = signals.acknowledge(this.#signals, address.sessionKey, this.#around);
		this.sessions.patch(address, {});
		this.sessions.record(address, {type: 'custom_message', customType: 'heartbeat', content: 'HEARTBEAT_OK'});
	}

	spawn(parent: Address, task: string): void {
		const child = {...parent, sessionKey: `agent:${parent.agentId}:subagent:${this.random.uuid()}`};
		this.turns.say(parent, [{type: 'toolCall', name: 'sessions_spawn', arguments: {task}}]);
		this.sessions.patch(child, {spawnedBy: parent.sessionKey, label: task, lastInteractionAt: this.now});
		this.#log(child, {kind: 'created', actorType: 'agent', actorId: parent.agentId, summary: 'session created'});
		this.#signals = signals.spawn(this.#signals, parent.sessionKey, child, this.random.uuid(), this.#around);
		this.#startTurn(child, task, {senderId: parent.sessionKey}, {task: {label: task, parent: parent.sessionKey}});
	}

	watch(watcher: Address, target: Address): void {
		this.#signals = signals.watch(this.#signals, watcher.sessionKey, target, this.#around) ?? this.#signals;
	}

	setGoal(address: Address, status: string, actor?: Address): void {
		const parent = parentOf(this.sessions.get(address));
		this.sessions.patch(address, {goal: {status}});
		const by = {actorType: actor ? 'agent' : 'human', actorId: actor?.sessionKey};
		this.#log(address, {
			kind: 'goal_changed',
			...by,
			summary: `goal status changed to ${status}`,
			parents: parent ? [parent] : [],
		});
	}

	/** Cron jobs and hooks start every run anew. */
	automate(kind: 'cron' | 'hook', agentId: string, id: string, label: string, mishap?: Mishap): void {
		const sessionKey = automationKey(kind, agentId, id);
		const fields = {
			label,
			sessionStartedAt: this.now,
			lastInteractionAt: this.now,
			...(kind === 'hook' && {hookExternalContentSource: 'webhook'}),
		};
		this.sessions.patch({agentId, sessionKey}, {...fields, sessionId: this.random.uuid()});
		const run = {agentId, sessionKey: kind === 'cron' ? `${sessionKey}:run:${this.random.uuid()}` : sessionKey};
		this.sessions.patch(run, fields);
		this.#startTurn(run, label, {senderName: kind}, {mishap, task: kind === 'cron' ? {label, jobId: id} : undefined});
	}

	/** Ends every run in progress, and does the housekeeping of the gateway's timers. */
	settle(): void {
		const {cronRetention = Infinity} = limitsOf(this.settings, rules);
		for (const session of this.sessions.all()) {
			if (session.status === 'running') this.turns.finish(addressOf(session));
			else if (this.now - (session.updatedAt ?? 0) > cronRetention && isCronRunKey(session.key))
				this.sessions.remove(addressOf(session));
		}
		this.#signals = signals.prune(this.#signals, this.now);
	}

	reset(address: Address): void {
		this.#rollOver(address, 'reset');
		this.sessions.patch(address, {lastInteractionAt: undefined, goal: undefined, status: undefined});
		this.#signals = signals.resetSession(this.#signals, address.sessionKey);
	}

	enforce(agentId: string, {fixDmScope, activeKey}: CleanupOptions): void {
		const sessions = this.sessions.all().filter(session => session.agentId === agentId && !isIncognitoKey(session.key));
		const dmScope = this.settings.session?.dmScope ?? 'main';
		const input = {
			agentId,
			sessions,
			rules,
			now: this.now,
			limits: limitsOf(this.settings, rules),
			dmScope,
			fixDmScope,
			activeKey,
		};
		for (const row of finish(planCleanup(input))) {
			const archived = {
				archivedAt: this.now,
				archiveReason: archiveReasonOf(row, rules),
				updatedAt: row.session.updatedAt,
			};
			if (row.action === 'delete') this.sessions.remove(addressOf(row.session));
			if (row.action === 'archive') this.sessions.patch(addressOf(row.session), archived);
		}
	}

	get #around(): signals.Surroundings {
		return {rules, now: this.now, storeOf: watcher => this.writer.agentPath(parseAgentKey(watcher)?.agentId ?? 'main')};
	}

	#log(address: Address, event: Omit<signals.NewEvent, keyof Address>): void {
		this.#signals = signals.append(this.#signals, {...address, ...event}, this.#around);
	}

	#rollOverIfStale(address: Address, subject: ResetSubject): void {
		const session = this.sessions.get(address);
		const policy = resetPolicy(this.settings.session ?? {}, subject, rules);
		const reason = session && judgeFreshness(session, policy, {now: this.now, zone: 'UTC'}, rules).staleReason;
		if (reason) this.#rollOver(address, reason);
	}

	#rollOver(address: Address, reason: string): void {
		this.sessions.patch(address, {
			sessionStartedAt: this.now,
			lifecycleRevision: this.random.uuid(),
			totalTokens: 3000,
			compactionCount: 0,
		});
		this.sessions.record(address, {type: 'reset', reason});
		this.#signals = signals.dropNotices(this.#signals, address.sessionKey);
	}

	#startTurn(...turn: Parameters<DemoTurns['start']>): void {
		this.#signals = signals.acknowledge(this.#signals, turn[0].sessionKey, this.#around);
		this.turns.start(...turn);
		this.now += second;
	}
}
