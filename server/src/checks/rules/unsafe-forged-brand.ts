import { defineRule } from '../rule';

const message = 'This cast forges the brand `{brand}`, skipping the checks in {module}.';

export const unsafeForgedBrand = defineRule({
  id: 'unsafe/forged-brand',
  summary: 'A cast to a brand outside the module that declares it.',
  messages: {
    useMaker: { message, help: 'Use {makers} instead.' },
    addMaker: { message, help: 'Add a function there that checks a value and makes one.' },
  },
  needsTypes: true,
  check: (_, { types }) =>
    (types?.brandCasts ?? []).map(({ span, brand, declaredIn, makers }) => ({
      messageId: makers.length > 0 ? 'useMaker' : 'addMaker',
      data: {
        brand,
        module: declaredIn,
        makers: makers
          .slice(0, 3)
          .map((name) => `\`${name}\``)
          .join(' or '),
      },
      span,
    })),
});
