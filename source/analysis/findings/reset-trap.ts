import {cite} from '../../config/config.js';
import {valueAt, type Edit} from '../../config/edits.js';
import {isMainKey} from '../../model/keys.js';
import {resetChannelName, resetPolicy, type ResetPolicy} from '../../model/reset.js';
import type {ConfigPath} from '../../model/settings.js';
import {groupBy, unique} from '../../util/values.js';
import {dmScopeOf, scopeEdit} from '../simulation.js';
import {ifAny, type Diagnosis, type Predictions} from './finding.js';

type InForce = ResetPolicy & {readonly source: ConfigPath};

const limitOf = ({mode, atHour, idleMinutes}: ResetPolicy) =>
	mode === 'none' ? '' : [mode === 'daily' && `daily ${atHour}`, idleMinutes].filter(Boolean).join();

function sharedMain({config, router, baseline}: Predictions): Diagnosis[] {
	const policyFor = (channel: string) =>
		resetPolicy(router.settings.session ?? {}, {type: 'direct', channel}, router.rules);
	const inMain = baseline.placements.filter(
		({current}) => current.route.scope.value === 'main' && isMainKey(current.key ?? ''),
	);
	const traps = [...groupBy(inMain, ({current}) => current.id).values()].flatMap(group => {
		const channels = unique(group.map(({conversation}) => conversation.message.channel));
		return channels.flatMap(channel => {
			const policy = policyFor(channel);
			const others = channels.filter(other => limitOf(policyFor(other)) !== limitOf(policy));
			const isTrap = policy.source?.[1] === 'resetByChannel' && limitOf(policy) !== '' && others.length > 0;
			return isTrap ? {key: group[0]?.current.key ?? '', channel, source: policy.source, others} : [];
		});
	});
	const edits = dmScopeOf(config) === 'main' ? [scopeEdit('per-channel-peer')] : undefined;
	return ifAny(traps, first => ({
		cause: 'shared-main',
		severity: 'warning',
		title: 'One channel’s reset limit resets a main session that others share',
		basis: 'predicted',
		keys: unique(traps.map(trap => trap.key)),
		evidence: traps.map(
			({key, channel, source, others}) =>
				`${cite(config, source)}: a message on ${channel} can reset ${key} for ${others.join(', ')} too`,
		),
		fix: {
			edits,
			summary: edits
				? 'Give each channel its own sessions, or remove that channel’s block.'
				: 'Still to do: remove that channel’s block, or stop routing it to the main session.',
		},
		lead: edits ? {to: 'simulation', edits} : {to: 'session', key: first.key},
	}));
}

export function resetTrap(predictions: Predictions): Diagnosis[] {
	const {config, router} = predictions;
	const {rules} = router;
	const session = router.settings.session ?? {};
	const channels = Object.keys(session.resetByChannel ?? {});
	const misspelt = channels.filter(name => name !== resetChannelName(name));
	const policies = [
		resetPolicy({reset: session.reset, idleMinutes: session.reset && session.idleMinutes}, {type: 'direct'}, rules),
		...(['direct', 'group', 'thread'] as const)
			.map(type => resetPolicy(session, {type}, rules))
			.filter(policy => policy.source?.[1] === 'resetByType'),
		...channels
			.filter(name => !misspelt.includes(name))
			.map(channel => resetPolicy(session, {type: 'direct', channel}, rules)),
	].filter((policy): policy is InForce => policy.source !== undefined);

	const setMode =
		(mode: string) =>
		({source}: InForce): Edit => ({path: [...source, 'mode'], value: mode});
	const common = {basis: 'predicted', keys: []} as const;
	const alsoDaily = policies.filter(policy => policy.modeImplied && policy.idleMinutes);
	const endless = policies.filter(policy => policy.mode === 'idle' && !policy.idleMinutes);
	// A type block that inherits `idle` from the base would turn daily once the base says `none`.
	const heirs = policies.filter(policy => policy.inherits && policy.mode === 'idle' && policy.idleMinutes);

	return [
		...ifAny(alsoDaily, () => ({
			...common,
			cause: 'also-daily',
			severity: 'warning',
			title: 'An idle limit with no mode also resets every day',
			evidence: alsoDaily.map(
				({source, atHour}) => `${cite(config, source)} has idleMinutes and no mode, so it also resets at ${atHour}:00`,
			),
			fix: {
				edits: alsoDaily.map(setMode('idle')),
				summary: 'Spell out the mode: "idle" for the idle limit alone, or "daily" for both.',
			},
		})),
		...ifAny(endless, () => ({
			...common,
			cause: 'never',
			severity: rules.oldSpellings ? 'info' : 'warning',
			title: 'Mode idle with no idleMinutes never resets',
			evidence: endless.map(({source}) => `${cite(config, source)} has no idleMinutes`),
			fix: rules.oldSpellings
				? {summary: 'On this release that is the way to turn resets off. Add idleMinutes if you meant a limit.'}
				: {
						edits: [...endless.map(setMode('none')), ...heirs.map(setMode('idle'))],
						summary: 'Add idleMinutes, or say "none" if no reset is meant.',
					},
		})),
		...ifAny(misspelt, () => ({
			...common,
			cause: 'channel-name',
			severity: 'warning',
			title: 'A resetByChannel key never matches',
			evidence: misspelt.map(
				name => `${cite(config, ['session', 'resetByChannel', name])} is looked up as "${resetChannelName(name)}"`,
			),
			fix: {
				summary: 'Write the channel’s own name, in lower case.',
				edits: misspelt.flatMap(name => {
					const [from, to] = [name, resetChannelName(name)].map(key => ['session', 'resetByChannel', key]) as [
						string[],
						string[],
					];
					return [{path: from}, {path: to, value: valueAt(config.written, to) ?? valueAt(config.written, from)}];
				}),
			},
		})),
		...sharedMain(predictions),
	];
}
