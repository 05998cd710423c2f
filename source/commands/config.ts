import {doctorStep, validateStep} from '../config/startup.js';
import {bullet, paragraphs} from '../terminal/flow.js';
import {accent, bad, dim, good, warn} from '../terminal/line.js';
import {toJson} from '../util/quoting.js';
import {count} from '../util/values.js';
import {configLines, gatewayMark} from '../wording/connection.js';
import {zoneName} from '../wording/time.js';
import type {Command} from './command.js';

const zoneSources = {
	flag: 'from --tz',
	process: 'which is the running gateway’s',
	files: 'from the gateway’s TZ',
	host: 'which is this host’s',
	offset: 'which is the running gateway’s offset today',
};

export const runConfig: Command = ({ask, overview: {release, clock, zoneSource, connection}}) => {
	const verdict = ask('configVerdict', {});
	const {path, session, issues, warnings, startup, lastGood, unchecked, corrected, releaseNote} = verdict;
	const valid = issues.length === 0 && !verdict.isRejectedByGateway;
	const isUndecided = issues.length > 0 && issues.every(issue => issue.variable);
	const file = verdict.exists || !valid ? path : `${path} does not exist, which`;
	const tz = zoneSource === 'unknown' ? null : zoneName(clock.zone);
	const willMigrate = startup === 'migrates';
	const said = connection.config?.issues.length ? connection.config.issues : ['The running gateway rejected the file.'];
	const gatewayIssues = said.map(message => ({path: '', message, retired: false, variable: null}));
	const nextStep = `${verdict.needsDoctor ? doctorStep : 'Mend the file.'} ${validateStep}`;
	const heading =
		verdict.uncorrected > 0
			? `Corrected form, which leaves ${count(verdict.uncorrected, 'issue')} to mend:`
			: 'Corrected form:';
	return {
		exitCode: valid ? undefined : 1,
		json: () => ({
			path,
			tz,
			tzSource: zoneSource,
			valid,
			session,
			issues: verdict.isRejectedByGateway ? gatewayIssues : issues,
			warnings,
			willMigrate,
			startup,
			lastGood,
			inForce: connection.config?.state ?? null,
			unchecked,
			corrected,
		}),
		text: () => [
			{
				prose: [
					[
						`${file}${verdict.hasWhatIfs ? ', with --set,' : ''} is `,
						valid ? good('valid') : isUndecided ? warn('not known to be valid') : bad('invalid'),
						` for OpenClaw ${release.version}.`,
					],
					...(connection.config ? configLines(connection.config, `${gatewayMark} The gateway says `) : []),
					...(releaseNote ? [[warn(releaseNote)]] : []),
					...issues.map(({message}) => bullet(message)),
					...warnings.map(warning => bullet(`${warning.path}: ${warning.message}`)),
					zoneSource === 'unknown'
						? [warn('The gateway ran on another host or in a container, and its time zone is unknown. Pass --tz ZONE.')]
						: [dim(`Daily resets are judged in the time zone ${tz ?? ''}, ${zoneSources[zoneSource]}.`)],
					...(valid ? [] : [[verdict.startupInWords]]),
					...(valid || isUndecided ? [] : [[nextStep]]),
					...(lastGood
						? [[`The running gateway still uses its last good config, so predictions come from ${lastGood}.`]]
						: []),
					...(startup === 'refuses' ? [] : [[dim(verdict.uncheckedInWords)]]),
				],
			},
			{lines: session ? paragraphs(`session: ${toJson(session, 2)}`) : []},
			{lines: corrected ? [[dim(heading)], ...paragraphs(corrected, accent)] : []},
		],
	};
};
