import type { Domain } from './domain';

export const health: Domain = {
  name: 'health',
  description: 'what a review has logged for exactly this content',
  schemas: {
    summary: ['verdict', 'why', 'reviewedAt'],
    verdict: ['verdict', 'why', 'gaps', 'reviewedAt'],
  },
  unfitFor: ({ kind }) =>
    kind === 'project' ? undefined : 'Health applies only to the whole project. Use the ref ".".',

  async measure(_, state) {
    const review = await state.review();
    return review
      ? { ...review, reviewedAt: review.time }
      : 'No review has seen the project as it was at that time.';
  },
};
