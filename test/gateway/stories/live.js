import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {createInterface} from 'node:readline';
import {expect, onTestFinished, test} from 'vitest';
import {cli} from '../../support/terminal.js';
import {ada, ben, cleo, ownKey} from '../rig/chats.js';
import {openUi} from '../rig/clawloupe.js';
import {gateway} from '../rig/gateway.js';
import {hasSqliteStore, release} from '../rig/release.js';

/** Gives a list that grows as `events --follow` prints. */
async function follow() {
	const child = spawn(process.execPath, [cli, '--state-dir', gateway.stateDir, 'events', '--follow'], {
		env: gateway.env,
	});
	onTestFinished(() => void child.kill());
	const events = [];
	createInterface({input: child.stdout}).on('line', line => events.push(JSON.parse(line)));
	await once(child.stderr, 'data');
	return events;
}

export function live() {
	test('a first message brings up a row and an observed event', async () => {
		const ui = await openUi();
		await ui.until(ownKey(ada));
		expect(ui.lines[0]).toContain(`${release} · gateway up`);
		expect(ui.screen).not.toContain(cleo.id);

		await gateway.hear(cleo);
		await ui.until(new RegExp(`^┃[^┃]*${ownKey(cleo)}`, 'm'));
		await ui.until(new RegExp(`observed +message from telegram ${cleo.id}`));
	});

	test('events --follow reports each message once', async () => {
		const events = await follow();
		const senders = () => events.filter(event => event.kind === 'message').map(event => [event.source, event.actorId]);
		const people = [cleo, cleo, ben];
		for (const person of people) await gateway.hear(person);
		await expect.poll(senders, {timeout: 20_000}).toContainEqual(['observed', ben.id]);
		expect(senders()).toEqual(people.map(({id}) => ['observed', id]));
	});

	test('a turn from the RPC or another session is not taken for a Telegram message', async () => {
		const events = await follow();
		const inputProvenance = {kind: 'inter_session', sourceSessionKey: ownKey(ada), sourceTool: 'sessions_send'};
		await gateway.runTurn(ownKey(cleo));
		await gateway.runTurn(ownKey(cleo), {inputProvenance});
		await gateway.hear(cleo);
		const summaries = () => events.filter(event => event.source === 'observed').map(event => event.summary);
		await expect.poll(summaries, {timeout: 20_000}).toContain(`message from telegram ${cleo.id}`);
		expect(summaries()).toEqual([
			hasSqliteStore ? 'turn from an RPC client' : 'turn from no channel',
			'turn from another session',
			`message from telegram ${cleo.id}`,
		]);
	});
}
