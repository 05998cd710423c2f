import type {Request} from '../actions/context.js';
import {perform, type Outcome} from '../actions/perform.js';
import {previewAction, type Preview} from '../actions/preview.js';
import {requireLocalSessions} from '../analysis/remote.js';
import {askNow, type Ask} from '../questions/index.js';
import {LiveState} from '../store/live.js';
import {withFreshSnapshot} from '../store/reader.js';
import type {Snapshot} from '../store/snapshot.js';
import {reportMessages} from './message-news.js';
import type {Setup} from './setup.js';

/** One reading of the directory, for a command. It answers the same questions as the UI's source, with no worker. */
export type Reading = {
	readonly ask: Ask;
	readonly preview: (request: Request) => Promise<Preview>;
	readonly perform: (preview: Preview, report: (progress: string) => void) => Promise<Outcome>;
	/** Calls back after each change, until the program ends. */
	readonly follow: (onChange: (ask: Ask) => void) => Promise<never>;
};

const demoPace = 1000;
const clockInterval = 5000;

function askAbout(snapshot: Snapshot, {now, mode, proposedSource}: Setup): Ask {
	return askNow({snapshot, clock: {now: now(snapshot.zone), zone: snapshot.zone}, mode, proposedSource});
}

async function follow(setup: Setup, onChange: (ask: Ask) => void): Promise<never> {
	const {reader, demo} = setup;
	const live = new LiveState(reader);
	const ticker = demo && setInterval(() => demo.step(), demoPace);
	const report = reportMessages(live, setup.now, false);
	const tell = () => {
		onChange(askAbout(live.snapshot, setup));
		report();
	};
	// Some answers change with the time alone.
	const clock = setInterval(tell, clockInterval);
	return new Promise<never>((_, reject) => {
		live.start({onSnapshot: tell, onError: reject});
		report();
	}).finally(() => {
		clearInterval(clock);
		clearInterval(ticker);
		live.stop();
	});
}

export async function withReading<T>(
	setup: Setup,
	needsSessions: boolean,
	use: (reading: Reading) => Promise<T>,
): Promise<T> {
	return withFreshSnapshot(setup.reader, async snapshot => {
		if (needsSessions) requireLocalSessions(snapshot);
		return use({
			ask: askAbout(snapshot, setup),
			preview: async request => previewAction(await setup.actionContext(), snapshot, request),
			perform: async (preview, report) => perform(await setup.actionContext(), preview, report),
			follow: async onChange => follow(setup, onChange),
		});
	});
}
