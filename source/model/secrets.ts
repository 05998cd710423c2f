/** Gives a text with every secret in it replaced. */
export type HideSecrets = (text: string) => string;

const mark = '…';

/** Secrets that are kept where clawloupe never reads, such as logins, can be told only by their form or their label. */
const shapes = new RegExp(
	[
		// Telegram's and Discord's bot tokens, and JSON web tokens. A number before a UUID is part of a session's key.
		String.raw`(?<!\d)\d{6,}(?::|%3A)(?![\da-f]{8}-[\da-f]{4}-)[\w-]{20,}`,
		String.raw`(?<![\w-])[\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27,}`,
		String.raw`(?<![\w-])eyJ[\w-]{8,}(?:\.[\w-]+){0,2}`,
		// Keys that begin with the mark of their issuer.
		String.raw`\b(?:x(?:ox\w|app)-|(?:sk|xai|pplx|nvapi|csk|tvly|glpat)-|(?:sk|gsk|hf|r8|gh[oprsu]|github_pat|syt)_|AIza|ya29\.|AKIA|ASIA)[\w*-]{8,}`,
		// The login in a URL, and the last part of a webhook's.
		String.raw`(?<=://)[^\s/@]+(?=@)`,
		String.raw`(?<=/api/webhooks/\d{1,24}/|hooks\.slack\.com/services/)[\w/-]+`,
	].join('|'),
	'g',
);

/** A value that its label gives away. It must hold a digit or be long, since "token: expired" holds no secret. */
const labelled = new RegExp(
	String.raw`((?:token|secret|password|passwd|signature|api[ _-]?key|access[_-]?key|[?&](?:key|sig))(?: provided)?\\?["']? ?[:=] ?\\?["']?|\b(?:bearer|basic) |authorization: bot )` +
		String.raw`((?:[\w~+/=*%-]|\.(?=\w))+)`,
	'gi',
);
const looksSecret = (label: string, value: string) =>
	label.endsWith('=') || (value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value)) || value.length >= 20;

/** The gateway cuts a long error short, so any piece of a secret that is this long counts as the secret. */
const pieceLength = 12;

function withoutPieces(text: string, pieces: ReadonlySet<string>): string {
	let [kept, from] = ['', 0];
	for (let index = 0; index + pieceLength <= text.length; index++) {
		if (!pieces.has(text.slice(index, index + pieceLength))) continue;
		if (index >= from) kept += text.slice(from, index) + mark;
		from = index + pieceLength;
	}
	return kept + text.slice(from);
}

/** Hides the secrets that are known, also as a URL spells them, and anything that looks like one. */
export function secretHider(known: readonly string[]): HideSecrets {
	const spellings = known
		.flatMap(secret => [secret, encodeURIComponent(secret.replaceAll(/\p{Surrogate}/gu, ''))])
		.filter(Boolean);
	const short = spellings.filter(({length}) => length < pieceLength).sort((a, b) => b.length - a.length);
	const pieces = new Set(
		spellings.flatMap(secret =>
			Array.from({length: secret.length - pieceLength + 1}, (_, index) => secret.slice(index, index + pieceLength)),
		),
	);
	return text =>
		short
			.reduce((rest, secret) => rest.replaceAll(secret, mark), withoutPieces(text, pieces))
			.replaceAll(shapes, mark)
			.replaceAll(labelled, (whole, label: string, value: string) =>
				looksSecret(label, value) ? label + mark : whole,
			);
}
