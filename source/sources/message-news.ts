import {MessageNews} from '../analysis/messages/news.js';
import type {LiveState} from '../store/live.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {second} from '../util/units.js';

/**
 * Adds drops and failures to a live state's observed events. It gives the function to call after each change.
 * `withHistory` tells those that are already stored, too.
 */
export function reportMessages(live: LiveState, now: (zone: string) => number, withHistory: boolean): () => void {
	const news = new MessageNews();
	let lookedAt: Snapshot | undefined;
	let timer: NodeJS.Timeout | undefined;
	let notBefore = 0;
	function look(): void {
		timer = undefined;
		const {snapshot} = live;
		if (live.isStopped || !snapshot.complete || snapshot === lookedAt) return;
		try {
			const observations = news.newsIn(snapshot, now(snapshot.zone));
			if (lookedAt ?? withHistory) live.observe(observations, !lookedAt);
			lookedAt = live.snapshot;
		} catch (error) {
			// A store that cannot be read is reported as a problem.
			if (!(error instanceof Failure)) throw error;
		}
		notBefore = performance.now() + second;
	}
	return () => void (timer ??= setTimeout(look, Math.max(0, notBefore - performance.now())).unref());
}
