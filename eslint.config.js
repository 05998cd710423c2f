import javascript from '@eslint/js';
import {defineConfig} from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Data flows one way, so each layer may import only the ones listed for it. */
const order = 'util model config store analysis actions demo terminal wording commands cli ui'.split(' ');
const layers = Object.fromEntries(
	order.map((layer, index) => [layer, order.slice(0, index + (layer === 'commands' ? 2 : 0))]),
);

const powers = [
	{
		owners: ['store', 'demo'],
		regex: 'better-sqlite3|/(driver|database)\\.js$',
		message: 'Only store/ and demo/ know SQL.',
	},
	{owners: ['ui'], regex: '^(react|ink)(/|$)', message: 'Only ui/ knows React.'},
	{owners: ['actions'], regex: '^(node:)?(child_process|cluster)$', message: 'Only actions/ starts a process.'},
	{owners: Object.keys(layers).slice(2), regex: '^node:(?!crypto$)', message: 'model/ is pure.'},
];

function layerRules(layer, allowed) {
	const others = Object.keys(layers).filter(other => other !== layer && !allowed.includes(other));
	const patterns = [
		...powers.filter(({owners}) => !owners.includes(layer)).map(({regex, message}) => ({regex, message})),
		...others.map(other => ({regex: `^(\\.\\./)+${other}/`, message: `${layer}/ may not import ${other}/.`})),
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
	...Object.entries(layers).map(([layer, allowed]) => layerRules(layer, allowed)),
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
