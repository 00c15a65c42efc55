import type { LanguageId } from "../../../core/model/snapshot.js";

/** The names that a language's syntax tree has for what `prove` looks at. */
export interface Dialect {
  /** Its children are statements. */
  block: RegExp;
  function: RegExp;
  loop: RegExp;
  handler: RegExp;
  /** It may leave a part of itself out. */
  branch: RegExp;
  /** It leaves a block early, without an error. */
  jump: RegExp;
  call: RegExp;
  /** It holds functions, and gives them a part of their name. */
  owner: RegExp;
  /** It has two operands. */
  operation: RegExp;
  /** How the language writes them. */
  constants: { true: string; false: string };
}

const LOWER_CASE = { true: "true", false: "false" };

export const DIALECTS: Record<LanguageId, Dialect> = {
  javascript: {
    block: /^BlockStatement$/,
    function: /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/,
    loop: /^(For|ForIn|ForOf|While|DoWhile)Statement$/,
    handler: /^CatchClause$/,
    branch: /^(IfStatement|SwitchStatement|ConditionalExpression|LogicalExpression)$/,
    jump: /^(Return|Continue|Break)Statement$/,
    call: /^(Call|New)Expression$/,
    owner: /^Class(Declaration|Expression)$/,
    operation: /^(Binary|Logical)Expression$/,
    constants: LOWER_CASE,
  },
  python: {
    block: /^block$/,
    function: /^function_definition$/,
    loop: /^(for|while)_statement$/,
    handler: /^except(_group)?_clause$/,
    branch: /^(if_statement|else_clause|match_statement)$/,
    jump: /^(return|continue|break)_statement$/,
    call: /^call$/,
    owner: /^class_definition$/,
    operation: /^(binary|boolean|comparison)_operator$/,
    constants: { true: "True", false: "False" },
  },
  go: {
    block: /^statement_list$/,
    function: /^(function_declaration|method_declaration|func_literal)$/,
    loop: /^for_statement$/,
    handler: /^$/,
    branch: /^(if|expression_switch|type_switch|select)_statement$/,
    jump: /^(return|continue|break|goto)_statement$/,
    call: /^call_expression$/,
    owner: /^$/,
    operation: /^binary_expression$/,
    constants: LOWER_CASE,
  },
  rust: {
    block: /^block$/,
    function: /^(function_item|closure_expression|async_block)$/,
    loop: /^(for|while|loop)_expression$/,
    handler: /^$/,
    branch: /^(if|match)_expression$/,
    jump: /^(return|continue|break)_expression$/,
    call: /^call_expression$/,
    owner: /^(impl|trait)_item$/,
    operation: /^binary_expression$/,
    constants: LOWER_CASE,
  },
};
