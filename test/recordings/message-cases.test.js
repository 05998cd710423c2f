import {expect, test} from 'vitest';
import {openCase} from '../support/cases.js';
import {run} from '../support/program.js';

const argsOf = (install, command) => install.args.find(([name]) => name === command);
const json = (install, command) => install.answer(...argsOf(install, command)).json;

function printed(install, command) {
	const {stdout} = run(['--state-dir', install.dir, '--now', String(install.now), ...argsOf(install, command)]);
	return stdout.replaceAll(/\s+/g, ' ');
}

test('ingress-lane-blocked', () => {
	const install = openCase('ingress-lane-blocked');
	expect(install.findings()).toMatchObject([
		{
			id: 'queue-blocked',
			severity: 'warning',
			title: expect.stringMatching(/^4 inbound messages have waited up to 9h/),
			evidence: [expect.stringContaining('failed 40 times')],
		},
	]);
	expect(install.answer('messages').json.messages.map(({fate}) => fate)).toEqual(Array(4).fill('in-progress'));
});

test('recovery-tombstone', () => {
	const install = openCase('recovery-tombstone');
	expect(install.findings()).toMatchObject([{id: 'recovery-gave-up', severity: 'warning'}]);
	for (const command of ['show', 'route']) expect(printed(install, command)).toMatch(/refuses new work/);
	expect(printed(install, 'route')).not.toContain('continues');
});

test('context-overflow-every-turn', () => {
	const install = openCase('context-overflow-every-turn');
	expect(install.findings()).toMatchObject([
		{id: 'turns-failing', cause: 'overflow', evidence: [expect.stringContaining('the last 3 turns failed')]},
	]);
	expect(printed(install, 'show')).toContain('Context overflow');
	expect(printed(install, 'timeline').match(/prompt is too long/g)).toHaveLength(3);
});

test('discord-channel-not-allowlisted', () => {
	const install = openCase('discord-channel-not-allowlisted');
	expect(json(install, 'route').admission).toMatchObject({
		verdict: 'dropped',
		reason: expect.stringContaining('2002'),
		source: expect.stringContaining('channels.discord.guilds.9001.channels'),
	});
	expect(printed(install, 'route')).not.toContain('starts empty');
	expect(install.findings()).toEqual([]);
});

test('message-tool-only-replies', () => {
	const install = openCase('message-tool-only-replies');
	expect(printed(install, 'show')).toMatch(/not posted.*message_tool.*made no/);
	expect(install.findings()).toEqual([]);
});

test('unexplained-resets', () => {
	const marks = printed(openCase('unexplained-resets'), 'timeline').match(/reset.*?fits no/g);
	expect(marks).toEqual([expect.stringContaining('idle')]);
});
