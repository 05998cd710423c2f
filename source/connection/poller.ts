import {isDeepStrictEqual} from 'node:util';
import type {GatewayFacts, Topic} from '../model/connection.js';
import {second} from '../util/units.js';
import type {Login} from './login.js';
import {editedAt} from './topics/config.js';
import {lacksZone, topicsOf, type Topics} from './topics/index.js';

/** `cue` is whatever a change of which calls for asking soon. `every` is the longest pause without one. */
type Pace = {readonly cue?: unknown; readonly every: number};
type Call = {readonly at: number; readonly cue: unknown; isPending: boolean};

const soon = second;
const often = 3 * second;
const seldom = 30 * second;
/** A fact that the gateway has left unanswered for this long is no longer shown. */
const longestSilence = 10 * second;

/** Keeps the facts of one login fresh, with one call of each kind in flight. */
export class Poller {
	facts: GatewayFacts = {};
	readonly #topics: Topics;
	readonly #calls = new Map<Topic, Call>();
	#configEvents = 0;
	#incognitoEvents = 0;

	constructor(
		private readonly login: Login,
		private readonly watchesIncognito: () => boolean,
		private readonly onChange: () => void,
	) {
		this.#topics = topicsOf(login, watchesIncognito);
		login.onEvent((event, payload) => {
			if (event === 'config.changed') this.#configEvents++;
			if (event.startsWith('session') && this.#topics.incognito.hear(payload)) this.#incognitoEvents++;
		});
	}

	/** A subscription ends only with its socket. */
	get hasUnwantedSubscription(): boolean {
		return this.#topics.incognito.isSubscribed && !this.watchesIncognito();
	}

	tick(): void {
		const now = performance.now();
		for (const [topic, {cue, every}] of this.#paces()) {
			const last = this.#calls.get(topic);
			const pause = now - (last?.at ?? -Infinity);
			if (last?.isPending) {
				if (pause > longestSilence) this.#take({[topic]: undefined});
			} else if (pause >= (cue === last?.cue ? every : soon)) {
				const call = {at: now, cue, isPending: true};
				this.#calls.set(topic, call);
				void this.#topics.ask(topic).then(fact => {
					call.isPending = false;
					this.#take(fact);
				});
			}
		}
	}

	#paces(): Map<Topic, Pace> {
		const snapshot = this.login.snapshot();
		const {runs, config, utcOffset} = this.facts;
		const changedAt = editedAt(snapshot);
		const isBusy = this.#topics.runs.hasDoubt || (runs?.some(({state}) => state !== 'stuck') ?? true);
		const isEditFresh = !config || Date.now() - changedAt < seldom;
		const configPause = isEditFresh ? often : config.state === 'waiting' ? seldom : 10 * seldom;
		const paces = new Map<Topic, Pace>([
			['channels', {every: 5 * second}],
			['runs', {cue: snapshot.sessions, every: isBusy ? often : seldom}],
			['config', {cue: `${changedAt} ${this.#configEvents}`, every: configPause}],
			['incognito', {cue: `${this.#incognitoEvents} ${String(this.watchesIncognito())}`, every: 10 * second}],
		]);
		// The offset moves with daylight saving time.
		if (utcOffset ?? lacksZone(snapshot)) paces.set('utcOffset', {every: 20 * seldom});
		return paces;
	}

	/** A fact that has not changed keeps its identity, so that nothing is worked out again. */
	#take(fact: GatewayFacts): void {
		if (Object.entries(fact).every(([topic, value]) => isDeepStrictEqual(value, this.facts[topic as Topic]))) return;
		this.facts = {...this.facts, ...fact};
		this.onChange();
	}
}
