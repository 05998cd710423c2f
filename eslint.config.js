import javascript from '@eslint/js';
import {defineConfig} from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Data flows one way, so each layer may import only the ones before it. */
const layers =
	'util model config store connection analysis actions demo terminal wording questions sources commands cli ui'.split(
		' ',
	);
const allBut = (...left) => layers.filter(layer => !left.includes(layer));

/** Imports that only some layers may make. Where `typesAllowed`, any layer may still name their types. */
const powers = [
	{
		owners: ['store', 'demo'],
		regex: 'better-sqlite3|/(driver|database)\\.js$',
		message: 'Only store/ and demo/ know SQL.',
	},
	{owners: ['ui'], regex: '^(react|ink)(/|$)', message: 'Only ui/ knows React.'},
	{
		owners: ['connection', 'actions'],
		regex: '^(node:)?(child_process|cluster)$',
		message: 'Only actions/ runs openclaw, and only connection/ runs lsof.',
	},
	{
		owners: ['connection'],
		regex: '^@openclaw/|^(node:)?(net|tls|https?)$',
		message: 'Only connection/ opens a socket.',
	},
	{owners: ['sources'], regex: '^(node:)?worker_threads$', message: 'Only sources/ starts a thread.'},
	{owners: allBut('model'), regex: '^node:', message: 'model/ is pure.'},
	{
		owners: allBut('analysis', 'terminal', 'wording', 'questions', 'ui'),
		regex: '^(node:)?fs(/|$)|/config/files/|^(\\.\\./)+(store|connection)/',
		message: 'Files are read by config/ and store/. This layer is handed what they read.',
		typesAllowed: true,
	},
	{
		owners: allBut('ui'),
		regex: '^(\\.\\./)+(sources|questions|demo|commands|cli)/',
		message: 'ui/ is handed its source, and asks it.',
		typesAllowed: true,
	},
];

function layerRules(layer) {
	const later = layers.slice(layers.indexOf(layer) + 1);
	const patterns = [
		...powers
			.filter(({owners}) => !owners.includes(layer))
			.map(({regex, message, typesAllowed = false}) => ({regex, message, allowTypeImports: typesAllowed})),
		...later.map(other => ({
			regex: `^(\\.\\./)+${other}/`,
			message: `${layer}/ may not import ${other}/.`,
			// A command names the flags that it takes.
			allowTypeImports: layer === 'commands' && other === 'cli',
		})),
	];
	return {files: [`source/${layer}/**`], rules: {'no-restricted-imports': ['error', {patterns}]}};
}

export default defineConfig(
	{ignores: ['dist']},
	javascript.configs.recommended,
	{languageOptions: {globals: globals.node}, rules: {eqeqeq: ['error', 'smart'], 'max-lines': ['error', 360]}},
	{
		files: ['source/**/*.{ts,tsx}'],
		extends: [typescript.configs.strictTypeChecked],
		languageOptions: {parserOptions: {projectService: true}},
		rules: {
			'@typescript-eslint/restrict-template-expressions': ['error', {allowNumber: true}],
			'@typescript-eslint/no-confusing-void-expression': 'off',
			'@typescript-eslint/switch-exhaustiveness-check': ['error', {considerDefaultExhaustiveForUnions: true}],
		},
	},
	...layers.map(layerRules),
	{
		files: ['source/model/**'],
		rules: {
			'no-restricted-globals': ['error', 'process'],
			'no-restricted-properties': [
				'error',
				{object: 'Date', property: 'now', message: 'model/ takes the clock as an argument.'},
			],
		},
	},
);
