import {describeIssue, loadedSessionBlock, unreadableConfig} from '../config/config.js';
import {correctionOf} from '../config/correct.js';
import {dotted, fragmentOf} from '../config/edits.js';
import {lastGoodPath} from '../config/last-good.js';
import {startupInWords, uncheckedIn, uncheckedInWords} from '../config/startup.js';
import {reportedPath} from '../config/validate.js';
import {fileConfigOf} from '../store/snapshot.js';
import {bullet, paragraphs} from '../terminal/flow.js';
import {accent, bad, dim, good, warn} from '../terminal/line.js';
import {toJson} from '../util/quoting.js';
import {zoneName} from '../wording/time.js';
import type {Command} from './command.js';

const zoneSources = {
	flag: 'from --tz',
	process: 'which is the running gateway’s',
	files: 'from the gateway’s TZ',
	host: 'which is this host’s',
};

export const runConfig: Command = ({snapshot}) => {
	const {location, release, zone, zoneSource} = snapshot;
	const config = fileConfigOf(snapshot);
	if (config.source.isUnreadable) throw unreadableConfig(config.source);
	const valid = config.issues.length === 0;
	const session = valid ? loadedSessionBlock(config) : null;
	const {edits} = correctionOf(config);
	const corrected = edits.length > 0 ? fragmentOf(edits) : null;
	const lastGood = snapshot.rejectedConfig ? lastGoodPath(location) : null;
	const isUndecided = config.issues.every(issue => issue.variable);
	const warnings = config.unsetVariables
		.filter(({path}) => path[0] === 'session' || path[0] === 'bindings')
		.filter(({path}) => !config.issues.some(issue => issue.variable && dotted(issue.path) === dotted(path)))
		.map(({name, path}) => ({path: dotted(path), message: `\${${name}} is not set, so it stays as written`}));
	const file =
		config.source.texts.size > 0 || !valid ? location.configPath : `${location.configPath} does not exist, which`;
	return {
		exitCode: valid ? undefined : 1,
		json: () => ({
			path: location.configPath,
			tz: zoneSource === 'unknown' ? null : zoneName(zone),
			tzSource: zoneSource,
			valid,
			session,
			issues: config.issues.map(issue => ({
				path: reportedPath(issue),
				message: describeIssue(config, issue),
				retired: issue.retired !== undefined,
				variable: issue.variable ?? null,
			})),
			warnings,
			willMigrate: config.startup === 'migrates',
			startup: config.startup,
			lastGood,
			unchecked: uncheckedIn(config),
			corrected,
		}),
		text: () => [
			{
				prose: [
					[
						`${file}${config.edits.length > 0 ? ', with --set,' : ''} is `,
						valid ? good('valid') : isUndecided ? warn('not known to be valid') : bad('invalid'),
						` for OpenClaw ${release.version}.`,
					],
					...(release.note ? [[warn(release.note)]] : []),
					...config.issues.map(issue => bullet(describeIssue(config, issue))),
					...warnings.map(({path, message}) => bullet(`${path}: ${message}`)),
					zoneSource === 'unknown'
						? [warn('The gateway ran on another host or in a container, and its time zone is unknown. Pass --tz ZONE.')]
						: [dim(`Daily resets are judged in the time zone ${zoneName(zone)}, ${zoneSources[zoneSource]}.`)],
					...(valid ? [] : [[startupInWords(config)]]),
					...(lastGood
						? [[`The running gateway still uses its last good config, so predictions come from ${lastGood}.`]]
						: []),
					...(config.startup === 'refuses' ? [] : [[dim(uncheckedInWords(config))]]),
				],
			},
			{lines: session ? paragraphs(`session: ${toJson(session, 2)}`) : []},
			{lines: corrected ? [[dim('Corrected form:')], ...paragraphs(corrected, accent)] : []},
		],
	};
};
