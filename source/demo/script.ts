import {isIncognitoKey, mainKeyOf} from '../model/keys.js';
import {roleOf, type Role} from '../model/session.js';
import {day, hour, minute} from '../util/units.js';
import {directChats, outsiders, phrases, projects, rooms, tasks, type Chat} from './cast.js';
import type {DemoGateway} from './gateway.js';
import type {Random} from './random.js';
import {addressOf, type Address} from './sessions.js';
import type {Mishap} from './turns.js';

const main = {agentId: 'main', sessionKey: mainKeyOf('main')};
const historyDays = 34;

/** Decides what happens next in the demo. */
export class Script {
	constructor(
		private readonly gateway: DemoGateway,
		private readonly random: Random,
	) {}

	/** Five weeks in brief, so that rows have aged and the log has been pruned, and then a busy morning. */
	playHistory(): void {
		const {gateway, random} = this;
		for (let days = 0; days < historyDays; days++) {
			const dayStart = gateway.now;
			if (days % 8 === 0) this.#openProject();
			if (days % 5 === 1) this.#delegate();
			if (days % 9 === 2) this.#hook();
			this.#write(random.pick(days % 2 ? directChats : rooms));
			this.#steer('group');
			this.#pass(minute);
			gateway.heartbeat(main);
			gateway.now = dayStart + day;
		}
		this.#scene(() => gateway.automate('cron', 'main', 'backup', 'Backup check', 'model-error'));
		this.#digest();
		for (const chat of [...rooms, ...directChats]) this.#scene(() => this.#write(chat));
		for (let scenes = 0; scenes < 12; scenes++) this.step();
		const ending = [
			() => this.#write(outsiders[1]),
			() => this.#write(rooms[1], 'model-error'),
			() => this.#write(rooms[0], 'unmentioned'),
			() => this.#write(directChats[5], 'send-refused'),
			() => this.#write(outsiders[0]),
			() => this.#delegate(),
			() => this.#write(directChats[0]),
			() => this.#steer('child'),
			() => this.#steer('group'),
			() => this.#steer('group'),
		];
		for (const scene of ending) this.#scene(scene);
	}

	step(): void {
		const {gateway, random} = this;
		const scenes: Array<[weight: number, play: () => void]> = [
			[6, () => this.#write(random.pick(directChats))],
			[4, () => this.#write(random.pick(rooms))],
			[1, () => this.#write(random.pick([...outsiders, rooms[0]]), 'unmentioned')],
			[1, () => this.#write(random.pick(rooms), 'model-error')],
			[4, () => this.#steer('group')],
			[2, () => this.#steer('child')],
			[2, () => this.#delegate()],
			[2, () => gateway.heartbeat(main)],
			[2, () => this.#changeGoal()],
			[1, () => this.#digest()],
			[1, () => this.#hook()],
			[1, () => gateway.instruct({...main, sessionKey: 'agent:main:dashboard:incognito-demo'}, 'off the record')],
		];
		this.#scene(random.pick(scenes.flatMap(([weight, play]) => Array.from({length: weight}, () => play))));
	}

	jumpDay(): void {
		this.#pass(minute);
		this.#pass(day - minute);
	}

	#scene(play: () => void): void {
		this.#pass(minute + this.random.below(3 * minute));
		play();
	}

	#pass(time: number): void {
		this.gateway.now += time;
		this.gateway.settle();
	}

	#latest(role: Role): Address | undefined {
		const candidates = this.gateway.sessions
			.all()
			.filter(row => roleOf(row) === role && !row.archivedAt && !isIncognitoKey(row.key));
		const session = role === 'group' ? candidates[0] : candidates.at(-1);
		return session && addressOf(session);
	}

	#write(chat: Chat | undefined, twist?: Mishap | 'unmentioned'): void {
		if (!chat) return;
		const {message, subject, people} = chat;
		const written = {message, subject, sender: this.random.pick(people), text: this.random.pick(phrases)};
		if (twist === 'unmentioned') this.gateway.receive(written);
		else this.gateway.receive({...written, mentioned: true}, twist);
	}

	#steer(role: Role): void {
		const address = this.#latest(role);
		if (address) this.gateway.instruct(address, this.random.pick(phrases));
	}

	#openProject(): void {
		const opened = this.gateway.sessions.all().filter(row => roleOf(row) === 'dashboard').length;
		const address = {...main, sessionKey: `agent:main:dashboard:${this.random.uuid()}`};
		const pin = opened === 0 && {pinnedAt: this.gateway.now};
		this.gateway.instruct(address, 'let us plan this', {label: projects[opened % projects.length], ...pin});
	}

	#delegate(): void {
		const project = this.#latest('dashboard');
		if (!project) return;
		this.gateway.instruct(project, 'hand this one off');
		this.gateway.spawn(project, this.random.pick(tasks));
	}

	#changeGoal(): void {
		const project = this.#latest('dashboard');
		if (!project) return;
		this.gateway.watch(main, project);
		this.gateway.setGoal(project, this.random.pick(['active', 'paused']), this.random.pick([main, undefined]));
	}

	#digest(): void {
		this.gateway.automate('cron', 'main', 'digest', 'Hourly digest');
	}

	#hook(): void {
		this.gateway.automate('hook', 'support', `ticket-${Math.floor(this.gateway.now / hour) % 10_000}`, 'New ticket');
	}
}

export const historyLength = historyDays * day;
