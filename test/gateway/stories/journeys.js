import {setTimeout as sleep} from 'node:timers/promises';
import {beforeAll, expect, onTestFinished, test} from 'vitest';
import {ada, ben, cleo, mainKey} from '../rig/chats.js';
import {answer, openUi} from '../rig/clawloupe.js';
import {expectJourney, journeyOf} from '../rig/fates.js';
import {gateway, patience} from '../rig/gateway.js';
import {hasSqliteStore} from '../rig/release.js';

/** When turns overlap, 2026.7 loses messages and entries of its cache. */
const answered = hasSqliteStore ? 'answered' : expect.stringMatching(/answered|unknown/);

const write = ({message}) => gateway.write(({telegram}, text) => telegram.deliver({...message, text}));

const reachesModel = ({text}) =>
	expect.poll(() => gateway.mocks.model.promptFor(text), {timeout: patience}).toBeDefined();

const isAnswered = ({text}) =>
	expect.poll(() => gateway.mocks.telegram.replies.join(), {timeout: patience}).toContain(`seen ${text}`);

function holdModel() {
	const release = gateway.mocks.model.hold();
	onTestFinished(release);
	return release;
}

export function journeys() {
	beforeAll(() =>
		gateway.restartWith({dmScope: 'main'}, ({channels}) => {
			Object.assign(channels.telegram, {dmPolicy: 'open', allowFrom: ['*']});
		}),
	);

	test('in a shared main session, each message is its own sender’s', async () => {
		for (const person of [ada, ben, cleo, ada]) {
			const sent = await write(person);
			await gateway.settle(sent);
			await expectJourney(sent, {fate: 'answered', basis: 'stored', sessionKey: mainKey, senderId: person.id});
		}
	});

	test('a slow turn is in progress, on the screen too, until its reply is sent', async () => {
		const ui = await openUi();
		ui.press('7');
		const release = holdModel();
		const sent = await write(ben);
		await reachesModel(sent);
		await expectJourney(sent, {fate: 'in-progress', sessionKey: mainKey, reason: 'the agent is working on it'});
		await ui.until(/Ben .* in-progress/);

		release();
		await gateway.settle(sent);
		await expectJourney(sent, {fate: 'answered'});
		await ui.until(() => !ui.screen.includes('in-progress'));
	});

	test('each message of a burst is answered, and keeps its own words', async () => {
		const people = [ada, ada, ben, ada, cleo];
		const burst = [];
		for (const person of people) burst.push(await write(person));
		for (const sent of burst) await gateway.settle(sent);
		const history = await gateway.history(mainKey);
		const reached = burst.filter(({text}) => history.includes(text));
		if (hasSqliteStore) expect(reached).toEqual(burst);
		for (const sent of reached)
			await expectJourney(sent, {fate: answered, sessionKey: mainKey, senderId: people[burst.indexOf(sent)].id});
		const turns = answer(['messages', '--content'])
			.messages.slice(-burst.length)
			.filter(({sessionKey}) => sessionKey);
		expect(turns.map(({text}) => text)).toEqual(reached.map(({text}) => text));
	});

	test('a message that waits behind another person’s run is in progress, and then answered', async () => {
		const release = holdModel();
		const first = await write(ada);
		await reachesModel(first);
		const second = await write(ben);
		await sleep(12_000);
		expect(journeyOf(second)).toMatchObject({fate: 'in-progress', senderId: ben.id});

		release();
		await isAnswered(second);
		await expectJourney(second, {fate: answered, sessionKey: mainKey});
	});

	test('a turn is interrupted when the gateway is killed, and answered if a restart resumes it', async () => {
		const release = holdModel();
		const sent = await write(cleo);
		await reachesModel(sent);
		await gateway.kill();
		await expectJourney(sent, {fate: 'interrupted', basis: 'stored', sessionKey: mainKey});
		expect(answer(['why', 'cleo']).message.eventId).toBe(sent.eventId);

		release();
		if (!hasSqliteStore) return;
		await gateway.restartWith({});
		await isAnswered(sent);
		await expectJourney(sent, {fate: 'answered'});
	});
}
